from apps.knowledge.actions import archive, corpora, graph, lessons

__all__ = ["archive", "corpora", "graph", "lessons"]
