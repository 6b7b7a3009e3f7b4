-- Everything charged to a mission, project, task or meeting, or to an agent today: claims and turns.
-- An unreported cost is unknown, not zero, so it goes on counting at what was reserved for it.
CREATE OR REPLACE FUNCTION mc_spend(
    scope bigint,
    OUT reported_money numeric, OUT charged_money numeric, OUT reserved_money numeric,
    OUT unreported_money bigint,
    OUT reported_tokens numeric, OUT charged_tokens numeric, OUT reserved_tokens numeric,
    OUT unreported_tokens bigint
) AS $$
    WITH agent AS (SELECT principal_id AS id, date_trunc('day', now(), 'UTC') AS dawn FROM org_agent WHERE id = scope),
    charges AS (
        SELECT c.outcome = '' AS open, c.money, c.tokens, c.reserved_money, c.reserved_tokens
        FROM missions_claim c
        WHERE c.task_id = scope OR c.project_id = scope OR c.mission_id = scope
            OR c.created_by_id = (SELECT id FROM agent) AND c.created_at >= (SELECT dawn FROM agent)
        UNION ALL
        SELECT false, t.money, t.tokens, NULL, NULL FROM org_turn t
        WHERE (t.meeting_id = ANY (ARRAY(
                    SELECT scope UNION ALL SELECT id FROM org_meeting WHERE about_id IN (
                        SELECT scope UNION ALL SELECT id FROM missions_project WHERE mission_id = scope)))
                OR t.created_by_id = (SELECT id FROM agent) AND t.created_at >= (SELECT dawn FROM agent))
            AND (mc_kind(t.created_by_id) = 'AGENT' OR num_nonnulls(t.money, t.tokens) > 0))
    SELECT coalesce(sum(money), 0),
        coalesce(sum(coalesce(money, c.reserved_money)) FILTER (WHERE NOT open), 0),
        coalesce(sum(c.reserved_money) FILTER (WHERE open), 0),
        count(*) FILTER (WHERE NOT open AND money IS NULL),
        coalesce(sum(tokens), 0),
        coalesce(sum(coalesce(tokens, c.reserved_tokens)) FILTER (WHERE NOT open), 0),
        coalesce(sum(c.reserved_tokens) FILTER (WHERE open), 0),
        count(*) FILTER (WHERE NOT open AND tokens IS NULL)
    FROM charges c
$$ LANGUAGE sql STABLE;

-- Why a reservation does not fit one limit, or NULL if it does. Work that is declared free always fits.
CREATE OR REPLACE FUNCTION mc_lack(budget numeric, charged numeric, reserved numeric, wanted numeric, free boolean)
RETURNS text AS $$
    SELECT CASE WHEN budget IS NULL OR free THEN NULL
    WHEN charged >= budget OR charged + wanted > budget THEN 'SPENT'
    WHEN wanted IS NULL THEN 'UNSTATED'
    WHEN charged + reserved + wanted > budget THEN 'RESERVED' END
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
        mc_lack(b.budget_money, s.charged_money, s.reserved_money, money, t.budget_money = 0),
        mc_lack(b.budget_tokens, s.charged_tokens, s.reserved_tokens, tokens, t.budget_tokens = 0)]) why
    WHERE t.id = task AND num_nonnulls(b.budget_money, b.budget_tokens) > 0 AND why IS NOT NULL
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_is_spent(scope bigint, money numeric, tokens bigint) RETURNS boolean AS $$
    SELECT CASE WHEN num_nonnulls(money, tokens) = 0 THEN false ELSE (
        SELECT coalesce(charged_money >= money OR charged_tokens >= tokens, false) FROM mc_spend(scope)) END
$$ LANGUAGE sql STABLE;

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
