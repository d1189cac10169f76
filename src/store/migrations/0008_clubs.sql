-- Clubs. Their times are Unix milliseconds. No points are stored: a club's table is worked out from `bests`.
CREATE TABLE clubs (
    id          BIGINT NOT NULL PRIMARY KEY,
    name        TEXT   NOT NULL,
    code        BIGINT NOT NULL UNIQUE,
    former_code BIGINT UNIQUE,
    created_at  BIGINT NOT NULL
);

-- While no member who is not banned has `is_owner`, the one who joined first is the owner.
CREATE TABLE club_members (
    club_id   BIGINT NOT NULL REFERENCES clubs (id) ON DELETE CASCADE,
    player_id BIGINT NOT NULL REFERENCES players (id) ON DELETE CASCADE,
    joined_at BIGINT NOT NULL,
    is_owner  BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (club_id, player_id)
);
CREATE INDEX club_members_by_player ON club_members (player_id);
