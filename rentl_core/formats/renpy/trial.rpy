# Put into a copy of a patched game: the command `rentl_trial LANGUAGE REPORT` goes through all of that language's text.

init 999 python hide:
    def trial():
        import json

        parser = renpy.arguments.ArgumentParser()
        parser.add_argument("language")
        parser.add_argument("report")
        arguments = parser.parse_args()
        language, translator = arguments.language, renpy.game.script.translator
        report = {"lines": 0, "found": 0, "faults": []}

        def said(node):
            nodes = [node] if isinstance(node, renpy.ast.Say) else node.block
            return [each.what for each in nodes if isinstance(each, renpy.ast.Say)]

        def has_letters(node):
            return any(character.isalpha() for text in said(node) for character in text)

        def percent(text):
            return text % __import__("collections").defaultdict(int)

        def fault(text, formatting):
            try:
                return renpy.check_text_tags(formatting(text) if formatting else text)
            except Exception as error:
                return repr(error)

        # A fault that the source has too is the game's own.
        def compare(source, text, formatting, at=u""):
            if fault(text, formatting) and not fault(source, formatting):
                report["faults"].append(u"{}{}: {}".format(at, text, fault(text, formatting)))

        for identifier, node in translator.default_translates.items():
            if said(node) and not node.filename.startswith(("renpy/common/", "common/")):
                translated = translator.language_translates.get((identifier, language))
                report["lines"] += 1
                report["found"] += translated is not None and (said(translated) != said(node) or not has_letters(node))
                for text in said(translated) if translated else ():
                    at = u"{}:{}: ".format(translated.filename, translated.linenumber)
                    compare(said(node)[0], text, percent if config.old_substitutions else None, at)

        for source, text in translator.strings[language].translations.items():
            compare(source, text, (lambda each: each.format(*[1] * source.count("{}"))) if "{}" in source else None)

        with open(arguments.report, "wb") as file:
            file.write(json.dumps(report).encode("ascii"))
        return False

    renpy.arguments.register_command("rentl_trial", trial)
