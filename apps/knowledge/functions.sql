-- Without its punctuation, or PostgreSQL would take close/lag for a path and 52-week for one word.
CREATE OR REPLACE FUNCTION mc_stems(words text) RETURNS tsvector LANGUAGE sql IMMUTABLE AS $$
    SELECT to_tsvector('english', translate(words, '-_/.,:;()<>@+*=~', '                '))
$$;
