-- Covers a player's statistics, and finds their last game on a board.
CREATE INDEX results_by_board ON results (player_id, board, finished_at, score, feat);

CREATE INDEX players_banned ON players (id) WHERE banned <> 0;
