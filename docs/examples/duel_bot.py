#!/usr/bin/env python3
"""Plays one duel. Give it the whole command: duel_bot.py ssh HOST duel --json"""

import json
import random
import subprocess
import sys
from itertools import combinations

Board = list[list[int]]


def fall(board: Board, key: str) -> Board:
    """Where the tiles land, before any merge."""
    lines = [list(line) for line in zip(*board)] if key in "ws" else board
    lines = [sorted(line, key=bool if key in "sd" else lambda tile: not tile) for line in lines]
    return [list(line) for line in zip(*lines)] if key in "ws" else lines


def spread(board: Board) -> float:
    """How far apart the three tiles are that must merge next. Three in a line make 4."""
    tiles = [tile for row in board for tile in row]
    part = max(tile for tile in tiles if tiles.count(tile) >= 3)
    cells = [divmod(index, 6) for index, tile in enumerate(tiles) if tile == part][:3]
    pairs = combinations(cells, 2)
    return sum(abs(a - c) + abs(b - d) + (a != c and b != d) for (a, b), (c, d) in pairs)


def choose(board: Board) -> str:
    """Looks one move ahead. A little chance keeps it from going round in circles."""
    keys = [key for key in "wasd" if fall(board, key) != board] or list("wasde")
    return min(keys, key=lambda key: spread(fall(board, key)) + 2 * random.random())


with subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as arcade:
    assert arcade.stdin and arcade.stdout
    for line in arcade.stdout:
        state = json.loads(line)
        if not state["over"]:
            print(choose(state["board"]), file=arcade.stdin, flush=True)
sys.exit(arcade.returncode)
