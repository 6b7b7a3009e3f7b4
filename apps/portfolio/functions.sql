-- The limits on a version: its strategy's, its desk's and the company's. A desk's plan is the
-- board's, so Risk can tighten it and never loosen it.
CREATE OR REPLACE FUNCTION mc_limits(version bigint) RETURNS TABLE (
    subject bigint, scope text, max_gross numeric, max_position numeric, max_drawdown numeric) AS $$
    SELECT scopes.subject, scopes.scope, least(l.max_gross, scopes.gross), l.max_position,
        least(l.max_drawdown, scopes.drawdown)
    FROM strategy_strategyversion v JOIN strategy_strategy s ON s.id = v.strategy_id
    JOIN org_desk d ON d.id = s.desk_id JOIN org_deskplan p ON p.id = d.plan_id
    CROSS JOIN LATERAL (VALUES
        (s.id, 'strategy', NULL, NULL),
        (d.id, 'desk', p.max_gross_exposure::numeric, p.max_drawdown::numeric),
        ((SELECT id FROM core_company), 'company', NULL, NULL)) scopes (subject, scope, gross, drawdown)
    LEFT JOIN LATERAL (SELECT * FROM portfolio_risklimit WHERE subject_id = scopes.subject
        ORDER BY id DESC LIMIT 1) l ON true
    WHERE v.id = version
$$ LANGUAGE sql STABLE;

-- What Risk has allowed on a day within a strategy, desk or company, but for one proposal.
CREATE OR REPLACE FUNCTION mc_allowed_gross(day bigint, subject bigint, but bigint) RETURNS numeric AS $$
    SELECT coalesce(sum(abs(a.allowed_exposure)), 0) FROM portfolio_tradeproposal p
    JOIN strategy_strategyversion v ON v.id = p.version_id JOIN strategy_strategy s ON s.id = v.strategy_id
    CROSS JOIN LATERAL (SELECT allowed_exposure FROM portfolio_riskassessment
        WHERE proposal_id = p.id ORDER BY id DESC LIMIT 1) a
    WHERE p.day_id = day AND p.id <> but AND subject IN (s.id, s.desk_id, (SELECT id FROM core_company))
$$ LANGUAGE sql STABLE;

-- What a book holds of a symbol for a version, once the orders that can still fill have.
CREATE OR REPLACE FUNCTION mc_committed(book bigint, version bigint, wanted text) RETURNS numeric AS $$
    SELECT coalesce((SELECT quantity FROM portfolio_position
            WHERE (portfolio_id, version_id, symbol) = (book, version, wanted)), 0)
        + coalesce(sum(CASE o.side WHEN 'BUY' THEN o.quantity ELSE -o.quantity END), 0)
    FROM portfolio_order o JOIN portfolio_tradeproposal p ON p.id = o.proposal_id
    JOIN portfolio_tradeapproval a ON a.id = o.approval_id
    WHERE o.status = 'SUBMITTED' AND (o.portfolio_id, p.version_id, o.symbol) = (book, version, wanted)
    AND a.assessment_id = (SELECT max(id) FROM portfolio_riskassessment WHERE proposal_id = p.id)
$$ LANGUAGE sql STABLE;
