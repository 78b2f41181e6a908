-- Mail in and out. A released migration is never edited.
-- An `address_hash` is the keyed hash that `warriors.submitter` holds for a mail address.

-- Mail that is owed, written in the transaction that causes it and deleted when it is sent.
CREATE TABLE outbox (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    address text NOT NULL,
    address_hash bytea NOT NULL,
    kind text NOT NULL CHECK (kind IN ('receipt', 'reply', 'report')),
    -- The event, encrypted, because a receipt carries its warriors' keys.
    sealed bytea NOT NULL,
    attempts integer NOT NULL DEFAULT 0,
    error text,
    due_at timestamptz NOT NULL DEFAULT now(),
    parked_at timestamptz,
    created_at timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX outbox_by_due ON outbox (due_at) WHERE parked_at IS NULL;
CREATE INDEX outbox_by_address ON outbox (address_hash);

-- For the daily cap. Days are UTC.
CREATE TABLE sent_counts (
    address_hash bytea NOT NULL,
    day date NOT NULL,
    mails integer NOT NULL,
    PRIMARY KEY (address_hash, day)
);

-- Keyed hashes of the messages that were handled, so that a second delivery changes nothing.
-- The messages themselves are never stored.
CREATE TABLE handled_messages (
    digest bytea PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now()
);

-- How far each IMAP mailbox has been read.
CREATE TABLE mailboxes (
    name_hash bytea PRIMARY KEY,
    uid_validity bigint NOT NULL,
    next_uid bigint NOT NULL
);

-- Addresses that were offered reports. Only a confirmed one is sent any.
CREATE TABLE subscribers (
    address_hash bytea PRIMARY KEY,
    sealed_address bytea NOT NULL,
    -- SHA-256 of the token in the links that confirm and unsubscribe.
    token_hash bytea NOT NULL UNIQUE,
    confirmed boolean NOT NULL DEFAULT false,
    changed_at timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE subscriptions (
    warrior integer NOT NULL REFERENCES warriors,
    address_hash bytea NOT NULL REFERENCES subscribers ON DELETE CASCADE,
    -- Whether it has had a report. The first is owed whatever the run brought.
    reported boolean NOT NULL DEFAULT false,
    PRIMARY KEY (address_hash, warrior)
);
