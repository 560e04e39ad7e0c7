prompt:
  system_message: |
    Place 20 points in the disc of radius 1 so that the smallest distance between two of them is as
    large as it can be. The program has 20 seconds.
