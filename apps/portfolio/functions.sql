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

-- On the same side of zero, and no further from it. So it holds for a short as for a long.
CREATE OR REPLACE FUNCTION mc_is_within(size numeric, bound numeric) RETURNS boolean AS $$
    SELECT size BETWEEN least(bound, 0) AND greatest(bound, 0)
$$ LANGUAGE sql IMMUTABLE;

CREATE OR REPLACE FUNCTION mc_is_stopped(version bigint) RETURNS boolean AS $$
    SELECT state IN ('SUSPENDED', 'RETIRED') FROM strategy_strategyversion WHERE id = version
$$ LANGUAGE sql STABLE;

-- What can be sized on a day. At a lower price, the quantity would not fit its column.
CREATE OR REPLACE FUNCTION mc_priced(day bigint) RETURNS TABLE (version_id bigint, symbol text) AS $$
    SELECT s.version_id, price.key FROM portfolio_tradingday d
    JOIN portfolio_sleeve s ON s.day_id = d.id, jsonb_each_text(s.prices) price
    WHERE d.id = day AND price.value::numeric * 1e17 >= greatest(d.equity, 1e5)
$$ LANGUAGE sql STABLE;

-- A book's positions as shares of its equity, at a day's prices.
CREATE OR REPLACE FUNCTION mc_held(day bigint) RETURNS TABLE (
    version_id bigint, symbol text, size numeric) AS $$
    SELECT p.version_id, p.symbol,
        round(p.quantity * coalesce((s.prices->>p.symbol)::numeric, 0) / greatest(d.equity, 1), 8)
    FROM portfolio_tradingday d JOIN portfolio_sleeve s ON s.day_id = d.id
    JOIN portfolio_position p ON (p.portfolio_id, p.version_id) = (d.portfolio_id, s.version_id)
    WHERE d.id = day AND p.quantity <> 0
$$ LANGUAGE sql STABLE;

-- What a day will leave of each position: what Risk has allowed, or else what is held.
CREATE OR REPLACE FUNCTION mc_standing(day bigint) RETURNS TABLE (
    version_id bigint, symbol text, size numeric, is_unassessed boolean) AS $$
    SELECT version_id, symbol,
        CASE WHEN p.decision IN ('ALLOW', 'SHRINK') THEN p.allowed_exposure ELSE coalesce(h.size, 0) END,
        p.id IS NOT NULL AND p.decision IS NULL
    FROM mc_held(day) h FULL JOIN (
        SELECT p.id, p.version_id, p.symbol, a.* FROM portfolio_tradeproposal p
        LEFT JOIN LATERAL (SELECT decision, allowed_exposure FROM portfolio_riskassessment
            WHERE proposal_id = p.id ORDER BY id DESC LIMIT 1) a ON true
        WHERE p.day_id = day) p USING (version_id, symbol)
$$ LANGUAGE sql STABLE;

-- The gross that stands beside a proposal, within a strategy, desk or company. What Risk has yet
-- to assess takes up no room, since it will be cut to what is left.
CREATE OR REPLACE FUNCTION mc_gross_beside(proposal bigint, subject bigint) RETURNS numeric AS $$
    SELECT coalesce(sum(abs(other.size)), 0) FROM portfolio_tradeproposal p, mc_standing(p.day_id) other
    JOIN strategy_strategyversion v ON v.id = other.version_id JOIN strategy_strategy s ON s.id = v.strategy_id
    WHERE p.id = proposal AND (other.version_id, other.symbol) <> (p.version_id, p.symbol)
    AND NOT other.is_unassessed AND subject IN (s.id, s.desk_id, (SELECT id FROM core_company))
$$ LANGUAGE sql STABLE;

-- Whether Risk has since assessed an approval's proposal again, or on a later day has vetoed
-- its position or shrunk it to less.
CREATE OR REPLACE FUNCTION mc_is_overtaken(approval bigint) RETURNS boolean AS $$
    SELECT EXISTS (SELECT FROM portfolio_tradeapproval own
        JOIN portfolio_tradeproposal p ON p.id = own.proposal_id
        JOIN portfolio_tradingday d ON d.portfolio_id = p.portfolio_id AND d.id >= p.day_id
        JOIN portfolio_tradeproposal later
            ON (later.day_id, later.version_id, later.symbol) = (d.id, p.version_id, p.symbol)
        JOIN portfolio_riskassessment a ON a.proposal_id = later.id AND a.id > own.assessment_id
        WHERE own.id = approval AND (later.id = p.id OR a.decision IN ('VETO', 'HALT')
            OR a.decision = 'SHRINK' AND NOT mc_is_within(own.final_target, a.allowed_exposure)))
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_quantity(book bigint, version bigint, wanted text) RETURNS numeric AS $$
    SELECT coalesce((SELECT quantity FROM portfolio_position
        WHERE (portfolio_id, version_id, symbol) = (book, version, wanted)), 0)
$$ LANGUAGE sql STABLE;

-- Units are signed from here on: a sale is negative.
CREATE OR REPLACE FUNCTION mc_units(side text, quantity numeric) RETURNS numeric AS $$
    SELECT CASE side WHEN 'BUY' THEN quantity ELSE -quantity END
$$ LANGUAGE sql IMMUTABLE;

-- Whether trading so much under an approval would do more than reduce a stopped version's position.
CREATE OR REPLACE FUNCTION mc_adds_to_stopped(approval bigint, units numeric) RETURNS boolean AS $$
    SELECT mc_is_stopped(p.version_id)
        AND NOT mc_is_within(-units, mc_quantity(p.portfolio_id, p.version_id, p.symbol))
    FROM portfolio_tradeapproval a JOIN portfolio_tradeproposal p ON p.id = a.proposal_id
    WHERE a.id = approval
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_can_fill(approval bigint, units numeric) RETURNS boolean AS $$
    SELECT NOT (mc_is_overtaken(approval) OR mc_adds_to_stopped(approval, units))
$$ LANGUAGE sql STABLE;

-- What a book holds of a proposal's position, once the orders that can still fill have: all of
-- them, or those before a given one.
CREATE OR REPLACE FUNCTION mc_committed(proposal bigint, before_order bigint) RETURNS numeric AS $$
    SELECT mc_quantity(own.portfolio_id, own.version_id, own.symbol) + (
        SELECT coalesce(sum(units) FILTER (WHERE mc_can_fill(o.approval_id, units)), 0)
        FROM portfolio_order o JOIN portfolio_tradeproposal p ON p.id = o.proposal_id,
            mc_units(o.side, o.quantity) units
        WHERE o.status = 'SUBMITTED' AND (before_order IS NULL OR o.id < before_order)
        AND (o.portfolio_id, o.symbol, p.version_id) = (own.portfolio_id, own.symbol, own.version_id))
    FROM portfolio_tradeproposal own WHERE own.id = proposal
$$ LANGUAGE sql STABLE;

-- What it still takes to reach an approval's position. It changes when an order is cancelled.
CREATE OR REPLACE FUNCTION mc_left(approval bigint, before_order bigint DEFAULT NULL)
RETURNS numeric AS $$
    SELECT final_quantity - mc_committed(proposal_id, before_order)
    FROM portfolio_tradeapproval WHERE id = approval
$$ LANGUAGE sql STABLE;

CREATE OR REPLACE FUNCTION mc_is_founded(id bigint, approval bigint, side text, quantity numeric)
RETURNS boolean AS $$
    SELECT mc_can_fill(approval, units) AND mc_is_within(units, mc_left(approval, id))
    FROM mc_units(side, quantity) units
$$ LANGUAGE sql STABLE;
