-- The board members who may vote in a meeting: all but the proposer, unless they are the whole board.
CREATE OR REPLACE FUNCTION mc_voters(meeting bigint) RETURNS SETOF bigint AS $$
    SELECT member FROM mc_members('role:board') member
    JOIN org_meeting m ON m.id = meeting AND m.type = 'BOARD'
    WHERE member <> m.proposer_id OR (SELECT count(*) FROM mc_members('role:board')) = 1
$$ LANGUAGE sql STABLE;

-- A majority of those eligible approves and a tie does not. The outcome is NULL while the
-- votes still to come could change it.
CREATE OR REPLACE FUNCTION mc_tally(
    meeting bigint, OUT eligible bigint, OUT votes_for bigint, OUT votes_against bigint, OUT outcome text
) AS $$
    SELECT eligible, ayes, noes + backs,
        CASE WHEN 2 * ayes > eligible THEN 'APPROVED'
             WHEN 2 * (noes + backs) < eligible OR eligible = 0 THEN NULL
             WHEN backs > noes + undecided THEN 'SENT_BACK'
             WHEN noes >= backs + undecided THEN 'REJECTED' END
    FROM (
        SELECT count(*) AS eligible,
            count(*) FILTER (WHERE choice IS NULL) AS undecided,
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
    JOIN org_participant p ON p.meeting_id = m.id AND NOT p.observer AND p.attending IS NOT FALSE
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

-- Whether the board has voted for the suspension that this agent is under now.
CREATE OR REPLACE FUNCTION mc_suspended_by_vote(agent bigint) RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM org_agent a JOIN org_orgchange c ON c.agent_id = a.id
        WHERE (a.id, a.lifecycle, c.kind) = (agent, 'SUSPENDED', 'SUSPEND') AND c.applied_at >= a.suspended_at)
$$ LANGUAGE sql STABLE;

-- Whether a channel's own setting lets this principal write there. Membership is asked apart.
CREATE OR REPLACE FUNCTION mc_may_post(principal bigint, channel bigint) RETURNS boolean AS $$
    SELECT posting = 'MEMBERS' OR posting = 'MANAGERS' AND mc_holds(principal, 'make_decision')
    FROM org_channel WHERE id = channel
$$ LANGUAGE sql STABLE;

-- An active agent or person.
CREATE OR REPLACE FUNCTION mc_is_at_work(principal bigint) RETURNS boolean AS $$
    SELECT kind <> 'SOFTWARE' AND is_active FROM core_principal WHERE id = principal
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_is_own_key(principal bigint, key text) RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM core_credential
        WHERE principal_id = principal AND kind = 'KEY' AND thumbprint = key AND revoked_at IS NULL)
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_signers_hold_their_keys(proposal bigint) RETURNS boolean AS $$
    SELECT bool_and(mc_is_own_key(created_by_id, signer_thumbprint)) FROM (
        SELECT created_by_id, signer_thumbprint FROM org_revisionproposal WHERE id = proposal
        UNION ALL SELECT created_by_id, signer_thumbprint FROM org_revisionreview
        WHERE proposal_id = proposal) signed
$$ LANGUAGE sql STABLE;

-- An applied proposal is reverted once its policy is retired, or its words have left the instructions.
CREATE OR REPLACE FUNCTION mc_revision_status(proposal bigint) RETURNS text AS $$
    SELECT CASE WHEN p.status = 'APPLIED' AND (
            EXISTS (SELECT FROM org_agentpolicy WHERE proposal_id = p.id AND status = 'RETIRED')
            OR EXISTS (SELECT FROM org_agent WHERE principal_id = p.target_id
                AND strpos(instructions, p.proposed_change#>>'{fields,append}') = 0))
        THEN 'REVERTED' ELSE p.status END
    FROM org_revisionproposal p WHERE p.id = proposal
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

-- Where a policy stands now. One that is superseded ends when its successor begins.
CREATE OR REPLACE FUNCTION mc_policy_status(policy bigint) RETURNS text AS $$
BEGIN
    RETURN (SELECT CASE WHEN p.status <> 'ACTIVE' THEN p.status
        WHEN EXISTS (SELECT FROM org_agentpolicy later WHERE later.supersedes_id = p.id
            AND later.status = 'ACTIVE' AND coalesce(later.effective_from <= statement_timestamp(), true))
            THEN 'SUPERSEDED'
        WHEN p.effective_until <= statement_timestamp() THEN 'EXPIRED'
        WHEN p.effective_from > statement_timestamp() THEN 'SCHEDULED'
        ELSE 'ACTIVE' END FROM org_agentpolicy p WHERE p.id = policy);
END $$ LANGUAGE plpgsql STABLE;

-- Whether a checkpoint's policy has stopped holding requests. One of a higher app stands as the
-- ledger last recorded it.
CREATE OR REPLACE FUNCTION mc_policy_has_lapsed(policy bigint) RETURNS boolean AS $$
    SELECT coalesce(mc_policy_status(r.id) <> 'ACTIVE', (
        SELECT mc_status(e.payload) = 'RETIRED' FROM core_event e
        WHERE e.subject_id = r.id AND e.kind = r.kind || '.update' ORDER BY e.seq + 0 DESC LIMIT 1), false)
    FROM core_record r WHERE r.id = policy
$$ LANGUAGE sql STABLE;

-- The policies that bind a principal now.
CREATE OR REPLACE FUNCTION mc_policies(principal bigint) RETURNS SETOF org_agentpolicy AS $$
    SELECT p.* FROM org_agentpolicy p
    WHERE p.status = 'ACTIVE' AND mc_policy_status(p.id) = 'ACTIVE'
    AND (p.scope = 'GLOBAL' OR p.agent_id = principal OR EXISTS (
        SELECT FROM core_membership m JOIN org_role r USING (group_id)
        WHERE m.principal_id = principal AND r.department_id = p.department_id))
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
