python early hide:
    renpy.register_statement("aside", parse=lambda lexer: lexer.rest(), execute=lambda parsed: None)
    renpy.register_statement("whisper", parse=lambda lexer: lexer.rest(), execute=lambda parsed: None, block="script")

"Before any label."
