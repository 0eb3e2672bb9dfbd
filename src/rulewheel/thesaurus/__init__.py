"""Terraphim's thesaurus of terms and their replacements."""
