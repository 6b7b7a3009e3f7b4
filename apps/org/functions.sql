-- The board members who may vote in a meeting: all but the proposer, unless they are the whole board.
CREATE OR REPLACE FUNCTION mc_voters(meeting bigint) RETURNS SETOF bigint AS $$
    SELECT member FROM mc_members('role:board') member
    WHERE member IS DISTINCT FROM (
            SELECT r.created_by_id FROM org_meeting m JOIN core_record r ON r.id = m.about_id
            WHERE m.id = meeting)
        OR (SELECT count(*) FROM mc_members('role:board')) = 1
$$ LANGUAGE sql STABLE;

-- A majority of those eligible approves and a tie rejects. The outcome is NULL while it is open.
CREATE OR REPLACE FUNCTION mc_tally(
    meeting bigint, OUT eligible bigint, OUT votes_for bigint, OUT votes_against bigint, OUT outcome text
) AS $$
    SELECT *, CASE WHEN 2 * ayes > eligible THEN 'APPROVED'
                   WHEN 2 * noes >= eligible AND noes > 0 THEN 'REJECTED' END
    FROM (
        SELECT count(*) AS eligible,
            count(*) FILTER (WHERE choice = 'FOR') AS ayes,
            count(*) FILTER (WHERE choice = 'AGAINST') AS noes
        FROM mc_voters(meeting) voter
        LEFT JOIN org_vote v ON v.meeting_id = meeting AND v.created_by_id = voter) counted
$$ LANGUAGE sql STABLE;
