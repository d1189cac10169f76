-- A duel can be at any game, and in rounds. Its tables get new names, and views take the old ones. A replica of the
-- release before works through the views, which hold only the duels that it can read.
ALTER TABLE duels RENAME TO rounds;
ALTER TABLE duel_runs RENAME TO runs;
ALTER TABLE duel_lists RENAME TO listed_duels;
ALTER TABLE rounds ADD COLUMN game TEXT NOT NULL DEFAULT 'dig';

-- Each round of a tournament is a row. The first has the code and the host, and the others name it in
-- `round_of`. A player's runs in the later rounds name their `first_run`, which outlives the player.
ALTER TABLE rounds ADD COLUMN round_number BIGINT NOT NULL DEFAULT 1;
ALTER TABLE rounds ADD COLUMN round_count BIGINT NOT NULL DEFAULT 1;
ALTER TABLE rounds ADD COLUMN round_of BIGINT REFERENCES rounds (id) ON DELETE CASCADE;
CREATE INDEX later_rounds ON rounds (round_of) WHERE round_of IS NOT NULL;
ALTER TABLE runs ADD COLUMN first_run BIGINT;

-- A run is written as a save is. `owner` is its writer, and `holder` the replica that has it open.
ALTER TABLE runs ADD COLUMN version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE runs ADD COLUMN holder BIGINT NOT NULL DEFAULT 0;

-- These find the duels that are to be settled. `check_at` is left to replicas of the release before.
CREATE INDEX duel_runs_due ON runs (due_at) WHERE ending = '' AND due_at IS NOT NULL;
CREATE INDEX duels_unsettled ON rounds (id) WHERE is_quick = 1 AND is_settled = 0;

-- 0 for a game that is kept only for its player's history and reviews.
ALTER TABLE results ADD COLUMN is_ranked BIGINT NOT NULL DEFAULT 1;
UPDATE results SET is_ranked = 0 WHERE board = 'dig-training';
DELETE FROM bests WHERE board = 'dig-training';
DELETE FROM tallies WHERE board = 'dig-training';
DELETE FROM tally_changes WHERE board = 'dig-training';

-- `is_interrupted` is 1 if the server broke into the run, as this upgrade does. `rank` is given once, when a
-- quick duel is decided. Runs from one address have the same `address_tag`.
ALTER TABLE runs ADD COLUMN is_interrupted BIGINT NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN rank BIGINT;
ALTER TABLE runs ADD COLUMN new_deviation BIGINT;
ALTER TABLE runs ADD COLUMN address_tag BIGINT;
UPDATE runs SET is_interrupted = 1 WHERE ending = '' AND started_at IS NOT NULL;

-- A deviation grows from `rated_at`. `home_points` is what duels within one address have added to the rating.
ALTER TABLE duel_ratings ADD COLUMN rated_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE duel_ratings ADD COLUMN home_points DOUBLE PRECISION NOT NULL DEFAULT 0;
UPDATE duel_ratings SET rated_at = COALESCE((SELECT MAX(started_at) FROM runs
    WHERE runs.player_id = duel_ratings.player_id AND runs.is_bot = duel_ratings.is_bot AND new_rating IS NOT NULL), 0);

-- Holds all that the board of ratings reads.
DROP INDEX duel_ratings_by_rating;
CREATE INDEX duel_ratings_by_rating ON duel_ratings (is_bot, rating, deviation, volatility, rated_at, duels, player_id);

CREATE VIEW duels AS
    SELECT id, code, is_quick, host_id, rematch_of, level, par, seed, deal, closes_at, check_at, is_settled, revision
    FROM rounds WHERE game = 'dig' AND round_count = 1;
CREATE VIEW duel_runs AS
    SELECT id, duel_id, player_id, runner, seed, is_bot, is_ready, joined_at, seen_at, due_at, started_at, owner,
        is_held, turns, ending, millis, score, rating, deviation, new_rating, is_recording
    FROM runs WHERE EXISTS (SELECT 1 FROM duels WHERE duels.id = runs.duel_id);
CREATE VIEW duel_lists AS
    SELECT player_id, duel_id, answers_seen, changed_at
    FROM listed_duels WHERE EXISTS (SELECT 1 FROM duels WHERE duels.id = listed_duels.duel_id);
