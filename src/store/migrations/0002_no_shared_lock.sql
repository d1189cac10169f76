-- Only adds, so that replicas of the release before go on saving until they are stopped.
-- They alone use the 'turn' in `meta` and the `notices` table.

-- Goes up whenever anything but a game's moves changes, so a replica can tell what it has missed.
ALTER TABLE players ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- Deleted or linked away. A repeated write must not store such a player a second time.
CREATE TABLE former_players (
    id BIGINT NOT NULL PRIMARY KEY
);

-- Bests that have come (+1) or gone (-1) and are not in `tallies` yet. Players only add rows here,
-- so they never wait for each other.
CREATE TABLE tally_changes (
    board   TEXT   NOT NULL,
    period  BIGINT NOT NULL,
    score   BIGINT NOT NULL,
    players BIGINT NOT NULL
);
CREATE INDEX tally_changes_by_page ON tally_changes (board, period);

-- The bus on SQLite, which has no NOTIFY.
CREATE TABLE messages (
    number BIGINT NOT NULL PRIMARY KEY,
    text   TEXT   NOT NULL
);
