-- Only adds, so that replicas of the release before go on saving until they are stopped.

-- 1 if the operator chose the name, and the player may not change it.
ALTER TABLE players ADD COLUMN name_locked BIGINT NOT NULL DEFAULT 0;

-- Each is written like 192.0.2.0/24.
CREATE TABLE blocked_networks (
    network TEXT NOT NULL PRIMARY KEY
);

-- At most one row. `id` is random, so that the same words announced again are news again.
CREATE TABLE announcement (
    only_row BIGINT NOT NULL PRIMARY KEY,
    id       BIGINT NOT NULL,
    text     TEXT   NOT NULL
);
