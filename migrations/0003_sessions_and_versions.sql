-- The admin's sessions, and the simulator's own version. A released migration is never edited.

-- One row for each browser that is signed in. Signing out deletes it.
CREATE TABLE admin_sessions (
    -- SHA-256 of the cookie's token and the password's hash, so a new password ends every session.
    token_hash bytea PRIMARY KEY,
    expires_at timestamptz NOT NULL
);

-- `behaviour_version` rises with the simulator or with the rules. A replay needs only the same
-- simulator, of which there has been one so far.
ALTER TABLE revisions ADD simulator_version integer NOT NULL DEFAULT 1;
