-- A run is written as a save is. `owner` is its writer, and `holder` the replica that has it open.
ALTER TABLE duel_runs ADD COLUMN version BIGINT NOT NULL DEFAULT 1;
ALTER TABLE duel_runs ADD COLUMN holder BIGINT NOT NULL DEFAULT 0;

-- These find the duels that are to be settled. `duels.check_at` is left to replicas of the release before.
CREATE INDEX duel_runs_due ON duel_runs (due_at) WHERE ending = '' AND due_at IS NOT NULL;
CREATE INDEX duels_unsettled ON duels (id) WHERE is_quick = 1 AND is_settled = 0;

-- 0 for a game that is kept only for its player's history and reviews.
ALTER TABLE results ADD COLUMN is_ranked BIGINT NOT NULL DEFAULT 1;
UPDATE results SET is_ranked = 0 WHERE board = 'dig-training';
DELETE FROM bests WHERE board = 'dig-training';
DELETE FROM tallies WHERE board = 'dig-training';
DELETE FROM tally_changes WHERE board = 'dig-training';
