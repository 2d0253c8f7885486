"""Results as HTML with MathML, for the report and the page. It needs no script and no network.

Users' text is escaped or rebuilt from an allow-list, in the module that takes it in.
"""
