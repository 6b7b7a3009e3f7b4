-- Each gate's latest evaluation.
CREATE OR REPLACE FUNCTION mc_gates(version bigint)
RETURNS TABLE (gate text, passed boolean, evaluated_at timestamptz) AS $$
    SELECT DISTINCT ON (g.gate) g.gate, e.passed, e.created_at
    FROM strategy_promotiongate g JOIN strategy_gateevaluation e ON e.gate_id = g.id
    WHERE g.version_id = version ORDER BY g.gate, e.id DESC
$$ LANGUAGE sql STABLE;

-- The objections to a version's designs, and to the data that they ran on.
CREATE OR REPLACE FUNCTION mc_objections(version bigint) RETURNS SETOF research_objection AS $$
    SELECT o.* FROM research_objection o WHERE EXISTS (
        SELECT FROM research_hypothesis h JOIN research_registration r ON r.hypothesis_id = h.id
        WHERE h.version_id = version AND r.attempt = 1
        AND (o.registration_id = r.id OR o.target_id = r.dataset_id))
$$ LANGUAGE sql STABLE;

-- Whether someone who holds this permission spoke in a meeting. Being invited is not being there.
CREATE OR REPLACE FUNCTION mc_was_heard(meeting bigint, permission text) RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM org_turn WHERE meeting_id = meeting AND mc_holds(created_by_id, permission))
$$ LANGUAGE sql STABLE;

-- Whether a version's gates have been evaluated since any other version was promoted.
CREATE OR REPLACE FUNCTION mc_gates_are_fresh(version bigint) RETURNS boolean AS $$
    SELECT count(*) = 7 AND min(evaluated_at) > ALL (SELECT promoted_at FROM strategy_strategyversion
        WHERE promoted_at IS NOT NULL AND id <> version)
    FROM mc_gates(version)
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_gates_are_passed(version bigint) RETURNS boolean AS $$
    SELECT count(*) FILTER (WHERE passed) = 7 FROM mc_gates(version)
$$ LANGUAGE sql STABLE;

-- The Strategy Committee's approvals of a version, given with Risk and Audit each heard.
CREATE OR REPLACE FUNCTION mc_committee_approvals(version bigint) RETURNS SETOF bigint AS $$
    SELECT d.id FROM org_decision d JOIN org_meeting m ON m.id = d.meeting_id
    WHERE (d.outcome, m.type, m.about_id) = ('APPROVED', 'STRATEGY_COMMITTEE', version)
    AND mc_was_heard(m.id, 'add_riskassessment') AND mc_was_heard(m.id, 'add_auditrecord')
$$ LANGUAGE sql STABLE;

-- The version that a strategy stands by: the one that has come furthest and is still going, and the
-- latest of those.
CREATE OR REPLACE FUNCTION mc_leading_version(strategy bigint) RETURNS bigint AS $$
    SELECT id FROM strategy_strategyversion WHERE strategy_id = strategy
    ORDER BY CASE WHEN state IN ('PAPER_TRADING', 'MONITORING', 'DEGRADED') THEN 0
        WHEN state = 'VALIDATED' THEN 1 WHEN state IN ('SUSPENDED', 'REJECTED') THEN 3
        WHEN state = 'RETIRED' THEN 4 ELSE 2 END, n DESC LIMIT 1
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_strategy_state(strategy bigint) RETURNS text AS $$
    SELECT coalesce((SELECT state FROM strategy_strategyversion
        WHERE id = (SELECT mc_leading_version(strategy))), 'IDEA')
$$ LANGUAGE sql STABLE;
