-- What runs for every order and fill is in PL/pgSQL, which keeps its plans. Planning takes longer
-- than running them.

CREATE OR REPLACE FUNCTION mc_today(book bigint) RETURNS bigint AS $$
BEGIN
    RETURN (SELECT id FROM portfolio_tradingday WHERE portfolio_id = book ORDER BY bar DESC LIMIT 1);
END $$ LANGUAGE plpgsql STABLE;

CREATE OR REPLACE FUNCTION mc_is_closed(desk org_desk) RETURNS boolean AS $$
    SELECT desk.status = 'CLOSED' OR coalesce(desk.closed_at > desk.opened_at, false)
$$ LANGUAGE sql STABLE;

-- What has ended a version's allocation in a book, if anything has: the version itself, by being
-- suspended or retired, or its desk, by closing. A desk that opens again needs new allocations.
CREATE OR REPLACE FUNCTION mc_stopped_by(book bigint, version bigint) RETURNS bigint AS $$
BEGIN
    RETURN (SELECT CASE WHEN v.state IN ('SUSPENDED', 'RETIRED') THEN v.id
        WHEN mc_is_closed(d) OR d.closed_at > (SELECT max(created_at) FROM portfolio_allocation
            WHERE (portfolio_id, version_id) = (book, v.id)) THEN d.id END
    FROM strategy_strategyversion v JOIN strategy_strategy s ON s.id = v.strategy_id
    JOIN org_desk d ON d.id = s.desk_id WHERE v.id = mc_stopped_by.version);
END $$ LANGUAGE plpgsql STABLE;

CREATE OR REPLACE FUNCTION mc_is_stopped(book bigint, version bigint) RETURNS boolean AS $$
BEGIN
    RETURN mc_stopped_by(book, version) IS NOT NULL;
END $$ LANGUAGE plpgsql STABLE;

-- The latest allocation of each version in each book, with the weight that is in force.
CREATE OR REPLACE FUNCTION mc_allocated() RETURNS TABLE (
    portfolio_id bigint, version_id bigint, weight numeric, capacity float8, since timestamptz) AS $$
    SELECT portfolio_id, version_id,
        CASE WHEN mc_is_stopped(portfolio_id, version_id) THEN 0 ELSE weight END, capacity, created_at
    FROM (SELECT DISTINCT ON (portfolio_id, version_id) * FROM portfolio_allocation
        ORDER BY portfolio_id, version_id, id DESC) latest
$$ LANGUAGE sql STABLE;

-- The money that each paper book has given to a version.
CREATE OR REPLACE FUNCTION mc_claims(version bigint) RETURNS TABLE (
    portfolio_id bigint, claim numeric, capacity float8, since timestamptz) AS $$
    SELECT p.id, a.weight * p.initial_equity, a.capacity, a.since
    FROM mc_allocated() a JOIN portfolio_portfolio p ON p.id = a.portfolio_id
    WHERE a.version_id = version AND p.mode = 'PAPER'
$$ LANGUAGE sql STABLE;

-- The limits on a version in a book, and when each was last set. Paper books share its measured
-- capacity in proportion to their claims, so together they cannot outgrow it. A desk's plan is the
-- board's, so Risk can tighten it and never loosen it.
CREATE OR REPLACE FUNCTION mc_limits(book bigint, version bigint) RETURNS TABLE (subject bigint,
    scope text, max_gross numeric, max_position numeric, max_drawdown numeric, since timestamptz) AS $$
    SELECT version, 'version', trunc(
            sum(capacity::numeric * claim) FILTER (WHERE portfolio_id = book) / nullif(sum(claim), 0)
            / (SELECT greatest(equity, 1) FROM portfolio_tradingday WHERE id = mc_today(book)), 8),
        NULL, NULL, max(since)
    FROM mc_claims(version)
    UNION ALL
    SELECT scopes.subject, scopes.scope, least(l.max_gross, scopes.gross), l.max_position,
        least(l.max_drawdown, scopes.drawdown), greatest(l.created_at, scopes.since)
    FROM strategy_strategyversion v JOIN strategy_strategy s ON s.id = v.strategy_id
    JOIN org_desk d ON d.id = s.desk_id JOIN org_deskplan p ON p.id = d.plan_id
    CROSS JOIN LATERAL (VALUES
        (s.id, 'strategy', NULL, NULL, NULL),
        (d.id, 'desk', p.max_gross_exposure::numeric, p.max_drawdown::numeric, d.updated_at),
        ((SELECT id FROM core_company), 'company', NULL, NULL, NULL))
        scopes (subject, scope, gross, drawdown, since)
    LEFT JOIN LATERAL (SELECT * FROM portfolio_risklimit WHERE subject_id = scopes.subject
        ORDER BY id DESC LIMIT 1) l ON true
    WHERE v.id = mc_limits.version
$$ LANGUAGE sql STABLE;

-- Each drawdown limit of a book, with the fall that it watches: a version's for its strategy's
-- limit, and otherwise the book's. That counts from the day on which its last halt was cleared.
CREATE OR REPLACE FUNCTION mc_tripwires(book bigint) RETURNS TABLE (
    version_id bigint, scope text, max_drawdown numeric, fall numeric, counts_from bigint) AS $$
#variable_conflict use_column
BEGIN RETURN QUERY
    SELECT DISTINCT own.version_id, l.scope, l.max_drawdown,
        CASE WHEN top.peak > 0 THEN round(least(1 - own.level / top.peak, 1), 8) ELSE 0 END, moved.day
    FROM portfolio_tradingday today JOIN portfolio_sleeve s ON s.day_id = today.id,
        mc_limits(book, s.version_id) l,
        LATERAL (SELECT CASE l.scope WHEN 'strategy' THEN s.version_id END AS version_id,
            CASE l.scope WHEN 'strategy' THEN s.growth::numeric ELSE today.equity END AS level) own,
        LATERAL (SELECT max(h.counts_from_id) AS day FROM portfolio_halt h
            WHERE h.portfolio_id = book AND h.version_id IS NOT DISTINCT FROM own.version_id) moved,
        LATERAL (SELECT max(CASE l.scope WHEN 'strategy' THEN (SELECT growth::numeric FROM portfolio_sleeve
                WHERE (day_id, version_id) = (d.id, s.version_id)) ELSE d.equity END) AS peak
            FROM portfolio_tradingday d WHERE d.portfolio_id = book AND d.id >= coalesce(moved.day, 0)) top
    WHERE today.id = mc_today(book) AND l.max_drawdown IS NOT NULL;
END $$ LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan;

-- On the same side of zero, and no further from it. So it holds for a short as for a long.
CREATE OR REPLACE FUNCTION mc_is_within(size numeric, bound numeric) RETURNS boolean AS $$
    SELECT size BETWEEN least(bound, 0) AND greatest(bound, 0)
$$ LANGUAGE sql IMMUTABLE;

-- What can be sized on a day. At a lower price, the quantity would not fit its column.
CREATE OR REPLACE FUNCTION mc_priced(day bigint) RETURNS TABLE (version_id bigint, symbol text) AS $$
    SELECT s.version_id, price.key FROM portfolio_tradingday d
    JOIN portfolio_sleeve s ON s.day_id = d.id, jsonb_each_text(s.prices) price
    WHERE d.id = day AND price.value::numeric * 1e17 >= greatest(d.equity, 1e5)
$$ LANGUAGE sql STABLE;

-- Units are signed: a sale is negative.
CREATE OR REPLACE FUNCTION mc_units(side text, quantity numeric) RETURNS numeric AS $$
    SELECT CASE side WHEN 'BUY' THEN quantity ELSE -quantity END
$$ LANGUAGE sql IMMUTABLE;

-- A book's positions as shares of its equity, at a day's prices: as they are held, and as they will
-- be once its open orders have filled.
CREATE OR REPLACE FUNCTION mc_sizes(day bigint) RETURNS TABLE (
    version_id bigint, symbol text, held numeric, ordered numeric) AS $$
    WITH book AS (SELECT portfolio_id AS id, greatest(equity, 1) AS equity
        FROM portfolio_tradingday WHERE id = day),
    prices AS (SELECT s.version_id, price.key AS symbol, price.value::numeric AS price
        FROM portfolio_sleeve s, jsonb_each_text(s.prices) price WHERE s.day_id = day),
    -- Grouped and not joined, since the planner cannot know how many prices there are.
    parts AS (SELECT version_id, symbol, 0 AS held, 0 AS waiting, price FROM prices
        UNION ALL SELECT version_id, symbol, quantity, 0, 0 FROM portfolio_position
        WHERE portfolio_id = (SELECT id FROM book) AND quantity <> 0
        UNION ALL SELECT (SELECT version_id FROM portfolio_tradeproposal WHERE id = o.proposal_id),
            o.symbol, 0, mc_units(o.side, o.quantity), 0 FROM portfolio_order o
        WHERE o.portfolio_id = (SELECT id FROM book) AND o.status = 'SUBMITTED'
        AND (SELECT assessment_id FROM portfolio_tradeapproval WHERE id = o.approval_id)
            = (SELECT id FROM portfolio_riskassessment WHERE proposal_id = o.proposal_id
                ORDER BY id DESC LIMIT 1))
    SELECT version_id, symbol, round(sum(held) * sum(price) / (SELECT equity FROM book), 8),
        round(sum(held + waiting) * sum(price) / (SELECT equity FROM book), 8)
    FROM parts GROUP BY version_id, symbol HAVING bool_or(held <> 0 OR waiting <> 0)
$$ LANGUAGE sql STABLE;

-- What a day will leave of each position: what Risk has allowed, or else what is held or on order.
CREATE OR REPLACE FUNCTION mc_standing(day bigint) RETURNS TABLE (version_id bigint, symbol text,
    size numeric, is_unassessed boolean, held numeric, proposal_id bigint, decision text,
    assessed_at timestamptz) AS $$
    SELECT version_id, symbol,
        coalesce(CASE WHEN p.decision IN ('ALLOW', 'SHRINK') THEN p.allowed_exposure
            WHEN p.decision IS NULL THEN h.ordered ELSE h.held END, 0),
        p.id IS NOT NULL AND p.decision IS NULL, coalesce(h.held, 0), p.id, p.decision, p.created_at
    FROM mc_sizes(day) h FULL JOIN (
        SELECT p.id, p.version_id, p.symbol, a.* FROM portfolio_tradeproposal p
        LEFT JOIN LATERAL (SELECT decision, allowed_exposure, created_at FROM portfolio_riskassessment
            WHERE proposal_id = p.id ORDER BY id DESC LIMIT 1) a ON true
        WHERE p.day_id = day) p USING (version_id, symbol)
$$ LANGUAGE sql STABLE;

-- The proposals of a day that Risk allowed more than it could now. Vetoes can keep a book over its
-- gross limit, so a cut in a position stands if Risk made it under that limit.
CREATE OR REPLACE FUNCTION mc_outgrown(day bigint) RETURNS SETOF bigint AS $$
#variable_conflict use_column
BEGIN RETURN QUERY
    WITH limits AS MATERIALIZED (
        SELECT s.version_id, mc_is_stopped(d.portfolio_id, s.version_id) AS is_stopped, l.*
        FROM portfolio_tradingday d JOIN portfolio_sleeve s ON s.day_id = d.id,
            mc_limits(d.portfolio_id, s.version_id) l WHERE d.id = day)
    SELECT DISTINCT proposal_id FROM (
        SELECT *, sum(abs(size)) FILTER (WHERE NOT is_unassessed) OVER (PARTITION BY subject) AS gross
        FROM mc_standing(day) JOIN limits USING (version_id)) limited
    WHERE decision IN ('ALLOW', 'SHRINK') AND size <> 0 AND (is_stopped OR abs(size) > max_position
        OR gross > max_gross AND NOT (decision = 'SHRINK' AND mc_is_within(size, held) AND assessed_at > since));
END $$ LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan;

-- The open orders of a book that would pass a limit, with the same exception. Gross is what the
-- book will hold once they have all filled, at its latest close.
CREATE OR REPLACE FUNCTION mc_orders_over(book bigint) RETURNS SETOF bigint AS $$
#variable_conflict use_column
BEGIN RETURN QUERY
    WITH limits AS MATERIALIZED (
        SELECT s.version_id, l.* FROM portfolio_sleeve s, mc_limits(book, s.version_id) l
        WHERE s.day_id = (SELECT mc_today(book))),
    crowded AS (SELECT subject FROM mc_sizes(mc_today(book)) JOIN limits USING (version_id)
        GROUP BY subject, max_gross HAVING sum(abs(ordered)) > max_gross)
    SELECT DISTINCT o.id FROM portfolio_order o
    JOIN portfolio_tradeapproval a ON a.id = o.approval_id
    JOIN portfolio_tradeproposal p ON p.id = o.proposal_id JOIN limits l USING (version_id)
    WHERE o.portfolio_id = book AND o.status = 'SUBMITTED' AND a.final_target <> 0
    AND (abs(a.final_target) > l.max_position OR l.subject IN (SELECT subject FROM crowded)
        AND NOT (mc_is_within(a.final_quantity, a.final_quantity - mc_units(o.side, o.quantity))
            AND (SELECT created_at FROM portfolio_riskassessment WHERE id = a.assessment_id) > l.since));
END $$ LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan;

-- The gross that stands beside a proposal, within the subject of a limit. What Risk has yet
-- to assess takes up no room, since it will be cut to what is left.
CREATE OR REPLACE FUNCTION mc_gross_beside(proposal bigint, subject bigint) RETURNS numeric AS $$
    SELECT coalesce(sum(abs(other.size)), 0) FROM portfolio_tradeproposal p, mc_standing(p.day_id) other
    JOIN strategy_strategyversion v ON v.id = other.version_id JOIN strategy_strategy s ON s.id = v.strategy_id
    WHERE p.id = proposal AND (other.version_id, other.symbol) <> (p.version_id, p.symbol)
    AND NOT other.is_unassessed AND subject IN (v.id, s.id, s.desk_id, (SELECT id FROM core_company))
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

-- Whether trading so much under an approval would do more than reduce a stopped version's position.
CREATE OR REPLACE FUNCTION mc_adds_to_stopped(approval bigint, units numeric) RETURNS boolean AS $$
    SELECT mc_is_stopped(p.portfolio_id, p.version_id)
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
