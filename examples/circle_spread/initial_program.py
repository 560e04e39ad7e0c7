import json
import math

COUNT = 20


# EVOLVE-BLOCK-START
def spread(count):
    """`count` points in the disc of radius 1, as far from each other as can be."""
    turn = 2 * math.pi / count
    return [(math.cos(turn * n), math.sin(turn * n)) for n in range(count)]


# EVOLVE-BLOCK-END


if __name__ == "__main__":
    print(json.dumps([[float(x), float(y)] for x, y in spread(COUNT)]))
