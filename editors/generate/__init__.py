"""Writes every editor's grammar from `ocsl.highlight`, which takes its keywords from `grammar/ocsl.lark`.

python dev.py python -m editors.generate
"""
