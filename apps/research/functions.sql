-- How many of a registration's criteria, such as "max_drawdown > 0.5", a run's split meets.
CREATE OR REPLACE FUNCTION mc_criteria_met(criteria jsonb, run bigint, on_split text) RETURNS bigint AS $$
    SELECT count(*) FROM jsonb_array_elements_text(criteria) criterion,
        LATERAL (SELECT split_part(criterion, ' ', 3)::float8 AS bound) registered
    JOIN research_result r ON (r.run_id, r.split) = (run, on_split)
    WHERE r.metric = split_part(criterion, ' ', 1) AND CASE split_part(criterion, ' ', 2)
        WHEN '>' THEN r.value > bound WHEN '>=' THEN r.value >= bound
        WHEN '<' THEN r.value < bound WHEN '<=' THEN r.value <= bound END
$$ LANGUAGE sql STABLE;
