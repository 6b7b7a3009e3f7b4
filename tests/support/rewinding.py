"""Puts a database's rows back as they were, far quicker than copying it and warming the copy up."""

TABLES = """
    SELECT c.relname, string_agg(quote_ident(attname), ', '),
        string_agg(quote_ident(attname), ', ') FILTER (WHERE attnum = ANY (indkey))
    FROM pg_class c JOIN pg_index ON indrelid = c.oid AND indisprimary
    JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    WHERE relnamespace = 'public'::regnamespace GROUP BY 1"""
# A row that was added or changed since has a younger xmin. A changed one is then missing too.
REWIND_TABLE = """
    DELETE FROM {table} WHERE age(xmin) < age(since);
    IF (SELECT count(*) FROM {table}) < {count} THEN
        INSERT INTO {table} ({columns}) SELECT {columns} FROM pristine.{table}
        WHERE ({key}) NOT IN (SELECT {key} FROM {table});
    END IF;"""
REWIND = """
    CREATE PROCEDURE pristine.rewind() LANGUAGE plpgsql SET session_replication_role = replica AS $$
    DECLARE since xid := (SELECT xmin FROM pristine.mark);
    BEGIN
        {tables}
        PERFORM setval(name, coalesce(last_value, start_value), last_value IS NOT NULL)
        FROM pristine.sequences WHERE pg_sequence_last_value(name) IS DISTINCT FROM last_value;
        UPDATE pristine.mark SET rewinds = rewinds + 1;
    END $$"""


def remember(owner):
    """Afterwards, `CALL pristine.rewind()` undoes every write."""
    owner.execute("""
        CREATE SCHEMA pristine;
        CREATE TABLE pristine.mark AS SELECT 0 AS rewinds;
        CREATE TABLE pristine.sequences AS
            SELECT sequencename::text::regclass AS name, last_value, start_value FROM pg_sequences""")
    steps = []
    for table, columns, key in owner.execute(TABLES).fetchall():
        count = owner.execute(f"CREATE TABLE pristine.{table} AS TABLE {table}").rowcount
        steps.append(REWIND_TABLE.format(table=table, columns=columns, key=key, count=count))
    owner.execute(REWIND.format(tables="".join(steps)))
