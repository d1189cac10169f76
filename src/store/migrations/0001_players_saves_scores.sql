-- One schema for SQLite and PostgreSQL. Times are Unix seconds; days count from 1970-01-01.

-- 'turn' numbers the notices, and its row lock puts changes to the boards in single file.
CREATE TABLE meta (
    name  TEXT   NOT NULL PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO meta (name, value) VALUES ('turn', 0);

CREATE TABLE players (
    id         BIGINT NOT NULL PRIMARY KEY,
    name       TEXT   NOT NULL,
    name_key   TEXT   NOT NULL UNIQUE,
    pass_hash  TEXT   UNIQUE,
    banned     BIGINT NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL
);

CREATE TABLE player_keys (
    fingerprint TEXT   NOT NULL PRIMARY KEY,
    player_id   BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    kind        TEXT   NOT NULL
);
CREATE INDEX player_keys_by_player ON player_keys (player_id);

-- A save's text is its first `pages` pages and then `tail`.
-- `writer` last wrote it, having opened it at version `base`. `holder` is the process that has it
-- open, or 0.
CREATE TABLE saves (
    player_id BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    slot      TEXT   NOT NULL,
    version   BIGINT NOT NULL,
    writer    BIGINT NOT NULL,
    base      BIGINT NOT NULL,
    holder    BIGINT NOT NULL,
    pages     BIGINT NOT NULL,
    tail      TEXT   NOT NULL,
    PRIMARY KEY (player_id, slot)
);

CREATE TABLE save_pages (
    player_id BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    slot      TEXT   NOT NULL,
    page      BIGINT NOT NULL,
    text      TEXT   NOT NULL,
    PRIMARY KEY (player_id, slot, page)
);

-- `daily` is the day that a daily game was dealt for, or 0.
CREATE TABLE results (
    id          BIGINT NOT NULL PRIMARY KEY,
    player_id   BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    board       TEXT   NOT NULL,
    score       BIGINT NOT NULL,
    feat        BIGINT NOT NULL,
    daily       BIGINT NOT NULL,
    finished_at BIGINT NOT NULL,
    record      TEXT   NOT NULL
);
CREATE INDEX results_by_player ON results (player_id, finished_at);
CREATE INDEX results_by_daily ON results (player_id, daily) WHERE daily > 0;

-- One row per player per page of scores. `period` is 0 for all time, a day, or minus a week.
CREATE TABLE bests (
    player_id   BIGINT NOT NULL REFERENCES players (id),
    period      BIGINT NOT NULL,
    board       TEXT   NOT NULL,
    score       BIGINT NOT NULL,
    feat        BIGINT NOT NULL,
    result_id   BIGINT NOT NULL,
    finished_at BIGINT NOT NULL,
    PRIMARY KEY (player_id, period, board)
);
CREATE INDEX bests_by_score ON bests (board, period, score DESC, finished_at);

-- How many bests lie in each band of scores, named by its lowest, so a rank needs no long count.
CREATE TABLE tallies (
    board   TEXT   NOT NULL,
    period  BIGINT NOT NULL,
    band    BIGINT NOT NULL,
    players BIGINT NOT NULL,
    PRIMARY KEY (board, period, band)
);

-- Messages between processes: with `holder` 0, that a player has changed; otherwise, that the
-- holder should let go of a slot.
CREATE TABLE notices (
    turn      BIGINT NOT NULL PRIMARY KEY,
    player_id BIGINT NOT NULL,
    holder    BIGINT NOT NULL,
    slot      TEXT   NOT NULL
);
