-- The mission and the project that pay for a meeting about this record.
CREATE OR REPLACE FUNCTION mc_payers(about bigint)
RETURNS TABLE (id bigint, is_mission boolean, status text, budget_money numeric, budget_tokens bigint) AS $$
    WITH work AS (
        SELECT about AS mission, about AS project
        UNION ALL SELECT mission_id, NULL FROM missions_project WHERE id = about
        UNION ALL SELECT mission_id, project_id FROM missions_task WHERE id = about)
    SELECT m.id, true, m.status, m.budget_money, m.budget_tokens FROM work JOIN missions_mission m ON m.id = mission
    UNION ALL
    SELECT p.id, false, p.status, p.budget_money, p.budget_tokens FROM work JOIN missions_project p ON p.id = project
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_is_unreported(claim missions_claim) RETURNS boolean AS $$
    SELECT claim.note = '' AND num_nonnulls(claim.money, claim.tokens, claim.result_id) = 0
$$ LANGUAGE sql IMMUTABLE;

-- Everything charged to a mission, project, task or meeting, or to an agent today.
-- An unreported cost is unknown, not zero, so it goes on counting at what was reserved for it.
-- Of that, a lease that the company took away is `pending` until its report: it holds new work back, and ends none.
CREATE OR REPLACE FUNCTION mc_spend(
    scope bigint,
    OUT reported_money numeric, OUT charged_money numeric, OUT reserved_money numeric,
    OUT unreported_money bigint, OUT pending_money numeric,
    OUT reported_tokens numeric, OUT charged_tokens numeric, OUT reserved_tokens numeric,
    OUT unreported_tokens bigint, OUT pending_tokens numeric
) AS $$
    WITH agent AS (SELECT principal_id AS id, date_trunc('day', now(), 'UTC') AS dawn FROM org_agent WHERE id = scope),
    meetings AS (
        SELECT scope AS id UNION ALL SELECT id FROM org_meeting WHERE about_id IN (
            SELECT id FROM missions_mission WHERE id = mc_spend.scope
            UNION ALL SELECT id FROM missions_project WHERE id = scope OR mission_id = scope
            UNION ALL SELECT id FROM missions_task WHERE id = scope OR mission_id = scope OR project_id = scope)),
    charges AS (
        SELECT c.outcome = '' AS open, c.outcome = 'RELEASED' AND mc_is_unreported(c) AS pending,
            c.money, c.tokens, c.reserved_money, c.reserved_tokens
        FROM missions_claim c
        WHERE c.task_id = scope OR c.project_id = scope OR c.mission_id = scope
            OR c.created_by_id = (SELECT id FROM agent) AND c.created_at >= (SELECT dawn FROM agent)
        UNION ALL
        SELECT false, false, t.money, t.tokens, NULL, NULL FROM (
            SELECT meeting_id, created_by_id, created_at, money, tokens FROM org_turn
            UNION ALL SELECT meeting_id, created_by_id, created_at, money, tokens FROM missions_meetingcost) t
        WHERE (t.meeting_id = ANY (ARRAY(SELECT id FROM meetings))
                OR t.created_by_id = (SELECT id FROM agent) AND t.created_at >= (SELECT dawn FROM agent))
            AND (mc_kind(t.created_by_id) = 'AGENT' OR num_nonnulls(t.money, t.tokens) > 0))
    SELECT coalesce(sum(money), 0),
        coalesce(sum(coalesce(money, c.reserved_money)) FILTER (WHERE NOT open), 0),
        coalesce(sum(c.reserved_money) FILTER (WHERE open), 0),
        count(*) FILTER (WHERE NOT open AND money IS NULL),
        coalesce(sum(c.reserved_money) FILTER (WHERE pending), 0),
        coalesce(sum(tokens), 0),
        coalesce(sum(coalesce(tokens, c.reserved_tokens)) FILTER (WHERE NOT open), 0),
        coalesce(sum(c.reserved_tokens) FILTER (WHERE open), 0),
        count(*) FILTER (WHERE NOT open AND tokens IS NULL),
        coalesce(sum(c.reserved_tokens) FILTER (WHERE pending), 0)
    FROM charges c
$$ LANGUAGE sql STABLE;

-- Why a reservation does not fit one limit, or NULL if it does. Work that is declared free always fits.
CREATE OR REPLACE FUNCTION mc_lack(budget numeric, spent numeric, held numeric, wanted numeric, free boolean)
RETURNS text AS $$
    SELECT CASE WHEN budget IS NULL OR free THEN NULL
    WHEN spent >= budget OR spent + wanted > budget THEN 'SPENT'
    WHEN spent + held >= budget OR spent + held + wanted > budget THEN 'RESERVED'
    WHEN wanted IS NULL THEN 'UNSTATED' END
$$ LANGUAGE sql IMMUTABLE;

-- Each budget above a claim that has no room for it. The caller holds their rows' locks.
CREATE OR REPLACE FUNCTION mc_shortfalls(task bigint, claimant bigint, money numeric, tokens bigint)
RETURNS TABLE (scope bigint, lack text) AS $$
    SELECT b.id, why FROM missions_task t,
    LATERAL (
        SELECT id, budget_money, budget_tokens FROM missions_mission WHERE id = t.mission_id
        UNION ALL SELECT id, budget_money, budget_tokens FROM missions_project WHERE id = t.project_id
        UNION ALL SELECT id, budget_money, budget_tokens FROM org_agent WHERE principal_id = claimant) b,
    LATERAL mc_spend(b.id) s,
    unnest(ARRAY[
        mc_lack(b.budget_money, s.charged_money - s.pending_money, s.reserved_money + s.pending_money,
            money, t.budget_money = 0),
        mc_lack(b.budget_tokens, s.charged_tokens - s.pending_tokens, s.reserved_tokens + s.pending_tokens,
            tokens, t.budget_tokens = 0)]) why
    WHERE t.id = task AND num_nonnulls(b.budget_money, b.budget_tokens) > 0 AND why IS NOT NULL
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_is_spent(scope bigint, money numeric, tokens bigint) RETURNS boolean AS $$
    SELECT CASE WHEN num_nonnulls(money, tokens) = 0 THEN false ELSE (
        SELECT coalesce(charged_money - pending_money >= money OR charged_tokens - pending_tokens >= tokens, false)
        FROM mc_spend(scope)) END
$$ LANGUAGE sql STABLE;

-- Whether any of a budget is neither charged nor reserved.
CREATE OR REPLACE FUNCTION mc_has_room(scope bigint, money numeric, tokens bigint) RETURNS boolean AS $$
    SELECT CASE WHEN num_nonnulls(money, tokens) = 0 THEN true ELSE (
        SELECT (charged_money + reserved_money >= money OR charged_tokens + reserved_tokens >= tokens) IS NOT TRUE
        FROM mc_spend(scope)) END
$$ LANGUAGE sql STABLE;

-- Each budget that would pay for this speaker's turn, and cannot.
CREATE OR REPLACE FUNCTION mc_cannot_pay(meeting bigint, speaker bigint) RETURNS SETOF bigint AS $$
    SELECT p.id FROM org_meeting m, mc_payers(m.about_id) p
    WHERE m.id = meeting AND (p.status = 'BUDGET_EXHAUSTED'
        OR p.status IN ('CLOSED', 'CANCELLED') AND m.type <> 'RETROSPECTIVE'
        OR NOT mc_has_room(p.id, p.budget_money, p.budget_tokens))
    UNION ALL SELECT id FROM org_meeting WHERE id = meeting AND NOT mc_has_room(id, budget_money, budget_tokens)
    UNION ALL SELECT id FROM org_agent WHERE principal_id = speaker AND NOT mc_has_room(id, budget_money, budget_tokens)
$$ LANGUAGE sql STABLE;

-- In the order of mc_lock_work, since a turn and a claim race for the same budgets.
CREATE OR REPLACE FUNCTION mc_lock_payers(meeting bigint, speaker bigint) RETURNS void AS $$
DECLARE
    payers bigint[] := ARRAY(SELECT p.id FROM org_meeting m, mc_payers(m.about_id) p WHERE m.id = meeting);
BEGIN
    PERFORM FROM missions_mission WHERE id = ANY (payers) FOR NO KEY UPDATE;
    PERFORM FROM missions_project WHERE id = ANY (payers) FOR NO KEY UPDATE;
    PERFORM FROM org_agent WHERE principal_id = speaker FOR NO KEY UPDATE;
END $$ LANGUAGE plpgsql;

-- Always in this order, so that claimants queue and never deadlock.
CREATE OR REPLACE FUNCTION mc_lock_work(task bigint, claimant bigint) RETURNS void AS $$
BEGIN
    PERFORM FROM missions_mission WHERE id = (SELECT mission_id FROM missions_task WHERE id = task) FOR NO KEY UPDATE;
    PERFORM FROM missions_project WHERE id = (SELECT project_id FROM missions_task WHERE id = task) FOR NO KEY UPDATE;
    PERFORM FROM missions_task WHERE id = task FOR NO KEY UPDATE;
    PERFORM FROM org_agent WHERE principal_id = claimant FOR NO KEY UPDATE;
END $$ LANGUAGE plpgsql;

-- Whether a task is meant for this principal and can be started now.
CREATE OR REPLACE FUNCTION mc_may_claim(task missions_task, claimant bigint) RETURNS boolean AS $$
    SELECT task.status = 'QUEUED'
        AND NOT EXISTS (SELECT FROM missions_mission WHERE id = task.mission_id AND status <> 'ACTIVE')
        AND NOT EXISTS (SELECT FROM missions_project WHERE id = task.project_id AND status <> 'ACTIVE')
        AND NOT EXISTS (SELECT FROM org_agent WHERE principal_id = claimant AND lifecycle = 'RETRAINING')
        AND NOT EXISTS (SELECT FROM missions_executionpolicy p
            WHERE p.mission_id = task.mission_id AND (p.status = 'PAUSED' OR p.status = 'ACTIVE' AND NOT (
                SELECT coalesce(bool_or(cited_id = claimant), true) FROM core_citation
                WHERE source_id = p.id AND role = 'assigned')))
        AND CASE WHEN task.assignee_id IS NOT NULL THEN mc_granted(claimant, 'assignee', task.id)
            ELSE EXISTS (SELECT FROM core_membership m JOIN org_role r USING (group_id)
                WHERE m.principal_id = claimant AND r.id = coalesce(task.charter_id, r.id)) END
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_is_ready(work bigint, stage bigint) RETURNS boolean AS $$
    SELECT NOT EXISTS (SELECT FROM missions_stage own
        JOIN missions_stage earlier ON earlier.workflow_id = own.workflow_id AND earlier.phase < own.phase
        WHERE own.id = stage AND earlier.required AND NOT EXISTS (SELECT FROM missions_participation
            WHERE (work_id, stage_id) = (work, earlier.id) AND status IN ('SATISFIED', 'SKIPPED')))
$$ LANGUAGE sql STABLE;

-- A record and all that it is about, such as an objection, its finding and that finding's hypothesis.
-- The links are known by their columns' names, since their tables belong to higher apps.
CREATE OR REPLACE FUNCTION mc_concerns(record bigint) RETURNS bigint[] AS $$
DECLARE
    reached bigint[] := ARRAY[record];
    links text[] := '{about_id, experiment_id, finding_id, gate_id, hypothesis_id, meeting_id, project_id,
        registration_id, run_id, source_id, target_id, task_id, version_id, work_id}';
    place int := 1;
    stored jsonb;
BEGIN
    WHILE place <= cardinality(reached) LOOP
        EXECUTE format('SELECT pg_catalog.to_jsonb(r) FROM %I r WHERE id = $1',
            (SELECT replace(kind, '.', '_') FROM core_record WHERE id = reached[place]))
        INTO stored USING reached[place];
        -- A follow-up is about its parent, but what is said of the follow-up is not.
        reached := reached || ARRAY(
            SELECT DISTINCT r.id FROM jsonb_each(stored) link
            JOIN core_record r ON r.id = CASE jsonb_typeof(link.value) WHEN 'number' THEN
                CASE WHEN link.key = ANY (links) OR place = 1 AND link.key IN ('parent_id', 'supersedes_id')
                THEN link.value::bigint END END
            WHERE r.id <> ALL (reached));
        place := place + 1;
    END LOOP;
    RETURN reached;
END $$ LANGUAGE plpgsql STABLE;
