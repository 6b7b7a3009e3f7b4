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
