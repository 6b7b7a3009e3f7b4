-- Prior art is looked for at every design, and must not wade through the archive.
CREATE INDEX IF NOT EXISTS mc_own_words ON core_searchtext USING gin (vector)
WHERE kind <> 'knowledge.item';
