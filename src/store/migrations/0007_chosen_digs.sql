-- The seed of a day's dig, stored at least a whole day ahead and never changed. `day` counts from 1970.
CREATE TABLE chosen_digs (
    day  BIGINT NOT NULL PRIMARY KEY,
    seed BIGINT NOT NULL
);
