-- In PL/pgSQL, which keeps its plans: as SQL these would be planned again at each statement.

-- How many of a registration's criteria, such as "max_drawdown > 0.5", a run's judged cell meets.
CREATE OR REPLACE FUNCTION mc_criteria_met(criteria jsonb, run bigint, on_split text) RETURNS bigint AS $$
BEGIN
    RETURN (SELECT count(*) FROM jsonb_array_elements_text(criteria) criterion,
            LATERAL (SELECT split_part(criterion, ' ', 3)::float8 AS bound) registered
        JOIN research_result r ON (r.run_id, r.split) = (run, on_split) AND r.judged
        WHERE r.metric = split_part(criterion, ' ', 1) AND CASE split_part(criterion, ' ', 2)
            WHEN '>' THEN r.value > bound WHEN '>=' THEN r.value >= bound
            WHEN '<' THEN r.value < bound WHEN '<=' THEN r.value <= bound END);
END $$ LANGUAGE plpgsql STABLE;

-- Only an infrastructure failure is tried again, and three times in all.
CREATE OR REPLACE FUNCTION mc_gave_up(experiment bigint) RETURNS boolean AS $$
BEGIN
    RETURN (SELECT count(*) FILTER (WHERE status = 'INFRA_FAILURE') >= 3
            OR count(*) FILTER (WHERE status IN ('TIMEOUT', 'OOM')) > 0
            OR count(*) FILTER (WHERE status IN ('COMPLETED', 'SCIENTIFIC_FAILURE')) = 0
                AND NOT (SELECT p.is_active FROM research_experiment e
                    JOIN core_principal p ON p.id = e.engine_id WHERE e.id = experiment)
        FROM research_run WHERE experiment_id = experiment);
END $$ LANGUAGE plpgsql STABLE;

-- How far the review of a hypothesis's first design has come. An open objection takes it back.
CREATE OR REPLACE FUNCTION mc_review(hypothesis bigint) RETURNS text AS $$
BEGIN
    RETURN (SELECT CASE
            WHEN EXISTS (SELECT FROM research_objection WHERE registration_id = r.id AND status = 'OPEN')
                THEN 'CHALLENGED'
            WHEN EXISTS (SELECT FROM research_finding WHERE registration_id = r.id AND status = 'REVIEWED')
                THEN 'REVIEWED'
            WHEN EXISTS (SELECT FROM research_replication
                WHERE registration_id = r.id AND outcome = 'REPLICATED') THEN 'REPLICATED'
            WHEN EXISTS (SELECT FROM research_objection WHERE registration_id = r.id) THEN 'CHALLENGED'
            ELSE 'UNREVIEWED' END
        FROM research_registration r WHERE r.hypothesis_id = hypothesis AND r.attempt = 1);
END $$ LANGUAGE plpgsql STABLE;
