from rulewheel.meta.testing import meta_context, meta_history, run_meta_rule

__all__ = ["meta_context", "meta_history", "run_meta_rule"]
