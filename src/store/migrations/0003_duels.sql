-- Duels. Their times are Unix milliseconds.

-- `check_at` is when the first of its runs will be overdue.
CREATE TABLE duels (
    id         BIGINT NOT NULL PRIMARY KEY,
    code       BIGINT NOT NULL UNIQUE,
    is_quick   BIGINT NOT NULL,
    host_id    BIGINT REFERENCES players (id) ON DELETE SET NULL,
    rematch_of BIGINT UNIQUE,
    level      BIGINT NOT NULL,
    par        BIGINT NOT NULL,
    seed       BIGINT NOT NULL,
    deal       TEXT   NOT NULL,
    closes_at  BIGINT NOT NULL,
    check_at   BIGINT,
    is_settled BIGINT NOT NULL DEFAULT 0,
    revision   BIGINT NOT NULL DEFAULT 0
);
CREATE INDEX duels_by_host ON duels (host_id, closes_at);
CREATE INDEX duels_by_age ON duels (closes_at);
CREATE INDEX duels_to_check ON duels (check_at) WHERE check_at IS NOT NULL;

-- Only the connection named by `owner` may add `turns`, and `is_held` while it still may have some to add.
-- `ending` is empty until the run has ended, and of two ended runs the higher `score` wins.
-- `seed` repeats the duel's, to find at once whether a player has seen a deal.
CREATE TABLE duel_runs (
    id           BIGINT NOT NULL PRIMARY KEY,
    duel_id      BIGINT NOT NULL REFERENCES duels (id) ON DELETE CASCADE,
    player_id    BIGINT REFERENCES players (id) ON DELETE SET NULL,
    runner       TEXT   NOT NULL,
    seed         BIGINT NOT NULL,
    is_bot       BIGINT NOT NULL,
    is_ready     BIGINT NOT NULL DEFAULT 0,
    joined_at    BIGINT NOT NULL,
    seen_at      BIGINT NOT NULL,
    due_at       BIGINT,
    started_at   BIGINT,
    owner        BIGINT NOT NULL DEFAULT 0,
    is_held      BIGINT NOT NULL DEFAULT 0,
    turns        TEXT   NOT NULL,
    ending       TEXT   NOT NULL,
    millis       BIGINT NOT NULL,
    score        BIGINT NOT NULL,
    rating       BIGINT NOT NULL,
    deviation    BIGINT NOT NULL,
    new_rating   BIGINT,
    is_recording BIGINT NOT NULL DEFAULT 0,
    UNIQUE (duel_id, player_id)
);
CREATE INDEX duel_runs_by_player ON duel_runs (player_id, runner, joined_at);
CREATE INDEX duel_runs_by_deal ON duel_runs (player_id, seed);
CREATE INDEX duel_runs_unended ON duel_runs (player_id) WHERE ending = '';
CREATE INDEX duel_recordings ON duel_runs (is_bot, rating) WHERE is_recording = 1;

-- The duels by code in a player's list. `answers_seen` is -1 for an invitation that they have not opened.
CREATE TABLE duel_lists (
    player_id    BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    duel_id      BIGINT NOT NULL REFERENCES duels (id) ON DELETE CASCADE,
    answers_seen BIGINT NOT NULL,
    changed_at   BIGINT NOT NULL,
    PRIMARY KEY (duel_id, player_id)
);
CREATE INDEX duel_lists_by_player ON duel_lists (player_id, changed_at);

-- Who is waiting for a quick duel. A row that is not renewed counts for nothing.
CREATE TABLE duel_queue (
    player_id BIGINT NOT NULL PRIMARY KEY REFERENCES players (id) ON DELETE CASCADE,
    is_bot    BIGINT NOT NULL,
    since     BIGINT NOT NULL,
    seen_at   BIGINT NOT NULL
);

-- Glicko-2. A player's play through JSON has a rating of its own.
CREATE TABLE duel_ratings (
    player_id  BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    is_bot     BIGINT NOT NULL,
    rating     DOUBLE PRECISION NOT NULL,
    deviation  DOUBLE PRECISION NOT NULL,
    volatility DOUBLE PRECISION NOT NULL,
    duels      BIGINT NOT NULL,
    PRIMARY KEY (player_id, is_bot)
);
CREATE INDEX duel_ratings_by_rating ON duel_ratings (is_bot, rating);
