"""The words of the design, as values: corrections, clusters, proposals, rules and judgements."""
