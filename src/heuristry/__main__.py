from heuristry.cli import main

main()
