-- The board members who may vote in a meeting: all but the proposer, unless they are the whole board.
CREATE OR REPLACE FUNCTION mc_voters(meeting bigint) RETURNS SETOF bigint AS $$
    SELECT member FROM mc_members('role:board') member
    JOIN org_meeting m ON m.id = meeting AND m.type = 'BOARD'
    JOIN core_record proposal ON proposal.id = m.about_id
    WHERE member <> proposal.created_by_id OR (SELECT count(*) FROM mc_members('role:board')) = 1
$$ LANGUAGE sql STABLE;

-- A majority of those eligible approves and a tie does not. The outcome is NULL while it is open.
CREATE OR REPLACE FUNCTION mc_tally(
    meeting bigint, OUT eligible bigint, OUT votes_for bigint, OUT votes_against bigint, OUT outcome text
) AS $$
    SELECT eligible, ayes, noes + backs,
        CASE WHEN 2 * ayes > eligible THEN 'APPROVED'
             WHEN 2 * (noes + backs) < eligible OR eligible = 0 THEN NULL
             WHEN backs > noes THEN 'SENT_BACK' ELSE 'REJECTED' END
    FROM (
        SELECT count(*) AS eligible,
            count(*) FILTER (WHERE choice = 'FOR') AS ayes,
            count(*) FILTER (WHERE choice = 'AGAINST') AS noes,
            count(*) FILTER (WHERE choice = 'SEND_BACK') AS backs
        FROM mc_voters(meeting) voter
        LEFT JOIN org_vote v ON v.meeting_id = meeting AND v.created_by_id = voter) counted
$$ LANGUAGE sql STABLE;

-- Where each member stood when a decision was made: their vote, or their last turn with a stance.
CREATE OR REPLACE FUNCTION mc_positions(decision bigint)
RETURNS TABLE (member bigint, dissents boolean, reason text, turn bigint) AS $$
    SELECT v.created_by_id, v.choice <> 'FOR', v.reason, NULL
    FROM org_decision d JOIN org_vote v USING (meeting_id) WHERE d.id = decision
    UNION ALL
    SELECT speaker, (stance = 'OPPOSES') = (outcome = 'APPROVED'), body, id FROM (
        SELECT DISTINCT ON (t.created_by_id) t.created_by_id AS speaker, t.stance, d.outcome, t.body, t.id
        FROM org_decision d JOIN org_turn t USING (meeting_id)
        WHERE d.id = decision AND t.stance <> ''
        ORDER BY t.created_by_id, t.id DESC) latest
    WHERE stance IN ('SUPPORTS', 'OPPOSES')
$$ LANGUAGE sql STABLE;

-- Whom the present phase of a meeting is waiting for.
CREATE OR REPLACE FUNCTION mc_awaited(meeting bigint) RETURNS SETOF bigint AS $$
    SELECT p.member_id FROM org_meeting m
    JOIN org_participant p ON p.meeting_id = m.id AND NOT p.observer
    JOIN core_principal member ON member.id = p.member_id AND member.is_active
    WHERE m.id = meeting AND m.status IN ('IN_SESSION', 'SYNTHESISING')
        AND (p.member_id = m.chair_id) = (m.phase IN ('BRIEF', 'SYNTHESIS', 'DECIDE'))
        AND NOT CASE m.phase
            WHEN 'FORECAST' THEN EXISTS (SELECT FROM org_meetingforecast f
                WHERE (f.meeting_id, f.created_by_id) = (m.id, p.member_id))
            ELSE EXISTS (SELECT FROM org_turn t
                WHERE (t.meeting_id, t.created_by_id, t.phase, t.round) = (m.id, p.member_id, m.phase, m.round))
            END
$$ LANGUAGE sql STABLE;

-- A change is APPROVED only inside the transaction that applies it, so this is true only there.
CREATE OR REPLACE FUNCTION mc_applying(kinds text, subject bigint) RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM org_orgchange
        WHERE status = 'APPROVED' AND kind = ANY (string_to_array(kinds, ' '))
        AND subject IN (id, agent_id, successor_id, desk_id, team_id))
$$ LANGUAGE sql STABLE;

-- Whether this agent's charters are being changed by decision, or the company is not yet founded.
CREATE OR REPLACE FUNCTION mc_restructuring(principal bigint) RETURNS boolean AS $$
    SELECT NOT EXISTS (SELECT FROM core_company) OR EXISTS (
        SELECT FROM org_agent WHERE principal_id = principal AND (
            mc_applying('FISSION FUSION RETIRE', id) OR mc_applying('HIRE FISSION', hired_by_id)))
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_is_own_key(principal bigint, key text) RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM core_credential
        WHERE principal_id = principal AND kind = 'KEY' AND thumbprint = key AND revoked_at IS NULL)
$$ LANGUAGE sql STABLE;

-- A proposal's change, from the moment that both have approved its digest until it is applied.
CREATE OR REPLACE FUNCTION mc_approved_change(proposal bigint) RETURNS jsonb AS $$
    SELECT proposed_change FROM org_revisionproposal p WHERE id = proposal AND status = 'ENDORSED'
    AND (SELECT count(*) FROM org_revisionreview WHERE proposal_id = p.id AND approves AND digest = p.digest) = 2
$$ LANGUAGE sql STABLE;

-- An agent's own objective, or else its department's.
CREATE OR REPLACE FUNCTION mc_objective(principal bigint) RETURNS bigint AS $$
    SELECT o.id FROM org_objective o JOIN org_agent a ON a.principal_id = principal
    WHERE o.status = 'ACTIVE' AND (o.agent_id = principal OR o.department_id = a.department_id)
    ORDER BY o.agent_id NULLS LAST LIMIT 1
$$ LANGUAGE sql STABLE;

-- The policies that bind a principal now. One that is superseded ends when its successor begins.
CREATE OR REPLACE FUNCTION mc_policies(principal bigint) RETURNS SETOF org_agentpolicy AS $$
    SELECT p.* FROM org_agentpolicy p
    WHERE p.status = 'ACTIVE' AND tstzrange(p.effective_from, p.effective_until) @> statement_timestamp()
    AND (p.scope = 'GLOBAL' OR p.agent_id = principal OR EXISTS (
        SELECT FROM core_membership m JOIN org_role r USING (group_id)
        WHERE m.principal_id = principal AND r.department_id = p.department_id))
    AND NOT EXISTS (SELECT FROM org_agentpolicy later WHERE later.supersedes_id = p.id
        AND later.status = 'ACTIVE' AND coalesce(later.effective_from <= statement_timestamp(), true))
    AND NOT EXISTS (SELECT FROM org_policyoverride
        WHERE policy_id = p.id AND agent_id = principal AND until > statement_timestamp())
$$ LANGUAGE sql STABLE;

-- Whether the change being applied to a team names this principal in this role.
CREATE OR REPLACE FUNCTION mc_changing_team(team bigint, named_as text, principal bigint)
RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM org_orgchange c JOIN core_citation named ON named.source_id = c.id
        WHERE (c.status, c.kind, c.team_id) = ('APPROVED', 'CHANGE_TEAM', team)
        AND (named.role, named.cited_id) = (named_as, principal))
$$ LANGUAGE sql STABLE;

-- Policies that say different things of one action, to someone whom both bind now. The first prevails.
CREATE OR REPLACE FUNCTION mc_policy_conflicts() RETURNS TABLE (prevails bigint, yields bigint) AS $$
    WITH binding AS (
        SELECT who.id AS principal, p.id, p.action,
            array_position(ARRAY['DENY', 'REQUIRE', 'ALLOW'], p.kind) AS rank
        FROM core_principal who, mc_policies(who.id) p
        WHERE who.is_active AND who.kind <> 'SOFTWARE' AND p.action <> '' AND EXISTS (
            SELECT FROM core_membership JOIN org_role USING (group_id) WHERE principal_id = who.id))
    SELECT DISTINCT a.id, b.id FROM binding a JOIN binding b USING (principal, action)
    WHERE a.rank < b.rank ORDER BY 1, 2
$$ LANGUAGE sql STABLE;
