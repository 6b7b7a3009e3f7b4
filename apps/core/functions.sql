-- Shared by the triggers, which call them under a fixed search_path. `migrate` installs them.

-- Record 1 is the runtime, even if a migration has added records before it.
CREATE SEQUENCE IF NOT EXISTS mc_record_id START 2;
CREATE INDEX IF NOT EXISTS mc_permission_codename ON auth_permission (codename);

CREATE OR REPLACE FUNCTION mc_refuse(code text, rule text, message text) RETURNS void AS $$
BEGIN
    RAISE integrity_constraint_violation USING MESSAGE = message, HINT = code, CONSTRAINT = rule;
END $$ LANGUAGE plpgsql;

CREATE OR REPLACE FUNCTION mc_digest(content text) RETURNS text AS $$
    SELECT encode(sha256(convert_to(content, 'UTF8')), 'hex')
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_digest(content bytea) RETURNS text AS $$
    SELECT encode(sha256(content), 'hex')
$$ LANGUAGE sql IMMUTABLE;

CREATE OR REPLACE FUNCTION mc_claimed_actor() RETURNS bigint AS $$
    SELECT nullif(current_setting('mc.actor', true), '')::bigint
$$ LANGUAGE sql STABLE;

-- Whether a record is this writer's and not yet in the ledger: rows that belong with it may still be added.
CREATE OR REPLACE FUNCTION mc_is_new(record bigint, created_by bigint) RETURNS boolean AS $$
BEGIN
    RETURN created_by = mc_claimed_actor() AND NOT EXISTS (SELECT FROM core_event WHERE subject_id = record);
END $$ LANGUAGE plpgsql STABLE;

CREATE OR REPLACE FUNCTION mc_actor() RETURNS bigint AS $$
DECLARE
    actor bigint := mc_claimed_actor();
    active boolean := (SELECT is_active FROM core_principal WHERE id = actor);
BEGIN
    IF active IS NULL THEN
        PERFORM mc_refuse('NO_PRINCIPAL', 'write_has_principal',
            'Every write needs a principal. Set mc.actor to its id for the transaction.');
    ELSIF NOT active THEN
        PERFORM mc_refuse('INACTIVE_PRINCIPAL', 'writer_is_active',
            'Only an active principal can work here. An operator or the board can activate you.');
    END IF;
    RETURN actor;
END $$ LANGUAGE plpgsql STABLE;

CREATE OR REPLACE FUNCTION mc_holds(principal bigint, permission text) RETURNS boolean AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM auth_permission p
        JOIN auth_group_permissions gp ON gp.permission_id = p.id
        JOIN core_membership m ON m.group_id = gp.group_id
        WHERE p.codename = permission AND m.principal_id = principal);
END $$ LANGUAGE plpgsql STABLE;

CREATE OR REPLACE FUNCTION mc_granted(principal bigint, permission text, record bigint)
RETURNS boolean AS $$
BEGIN
    RETURN EXISTS (
        SELECT FROM core_grant g JOIN auth_permission p ON p.id = g.permission_id
        WHERE g.user_id = principal AND g.content_object_id = record AND p.codename = permission);
END $$ LANGUAGE plpgsql STABLE;

-- The active members of a group.
CREATE OR REPLACE FUNCTION mc_members(group_name text) RETURNS SETOF bigint AS $$
    SELECT p.id FROM core_principal p
    JOIN core_membership m ON m.principal_id = p.id
    JOIN auth_group g ON g.id = m.group_id
    WHERE g.name = group_name AND p.is_active
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_kind(principal bigint) RETURNS text AS $$
BEGIN
    RETURN (SELECT kind FROM core_principal WHERE id = principal);
END $$ LANGUAGE plpgsql STABLE;

CREATE OR REPLACE FUNCTION mc_time(at timestamptz) RETURNS text AS $$
    SELECT to_char(at AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"Z"')
$$ LANGUAGE sql STABLE;

-- What an event's chain hash covers.
CREATE OR REPLACE FUNCTION mc_chained(e core_event) RETURNS text AS $$
    SELECT concat_ws(E'\n', e.prev_hash, e.seq, mc_time(e.created_at),
        e.actor_id, e.credential, e.action, e.subject_id, e.kind, e.payload_hash)
$$ LANGUAGE sql STABLE;

-- Runs with its caller's privileges, and only the owner's ledger triggers may insert an event.
CREATE OR REPLACE FUNCTION mc_append(actor bigint, subject bigint, kind text, payload text)
RETURNS void AS $$
DECLARE
    e core_event;
BEGIN
    e.payload_hash := mc_digest(payload);
    e.credential := coalesce(nullif(current_setting('mc.credential', true), ''), 'sql');
    e.action := coalesce(nullif(current_setting('mc.action', true), ''), 'sql');
    PERFORM pg_advisory_xact_lock(hashtext('mission control: ledger'));
    SELECT seq, chain_hash INTO e.seq, e.prev_hash FROM core_event ORDER BY seq DESC LIMIT 1;
    e.seq := coalesce(e.seq, 0) + 1;
    e.prev_hash := coalesce(e.prev_hash, repeat('0', 64));
    e.created_at := clock_timestamp();
    e.actor_id := actor;
    e.subject_id := subject;
    e.kind := kind;
    e.payload := payload;
    e.chain_hash := mc_digest(mc_chained(e));
    INSERT INTO core_event VALUES (e.*);
END $$ LANGUAGE plpgsql;

-- Where the row in an event's payload stands in its lifecycle, if it has one.
CREATE OR REPLACE FUNCTION mc_status(payload text) RETURNS text AS $$
DECLARE
    r jsonb := payload::jsonb;
BEGIN
    RETURN coalesce(r->>'state', r->>'status', r->>'outcome', r->>'lifecycle', r->>'decision', '');
END $$ LANGUAGE plpgsql IMMUTABLE;

-- A title without the Markdown of the text that it was cut from. A formula's a**2 or a*b is left alone.
CREATE OR REPLACE FUNCTION mc_unmarked(title text) RETURNS text AS $$
BEGIN
    IF title ~ '[*_`#[]' THEN
        title := regexp_replace(title, '\[([^][]+)\]\([^)]*\)', '\1', 'g');
        title := regexp_replace(title, '(?<![\w)*])(\*{1,3}|_{1,3}|`)(?=[^\s*])([^*`]*?[^\s*_`])\1(?![\w(*])', '\2', 'g');
        title := regexp_replace(title, '(^|\n)#{1,6} ', '\1', 'g');
    END IF;
    RETURN title;
END $$ LANGUAGE plpgsql IMMUTABLE;
