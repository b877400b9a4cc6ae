"""The tokenizer that the parsers share."""

import re


class ParseError(Exception):
    pass


class Tokens:
    def __init__(self, text, pattern):
        self.items, self.at = [], 0
        position, token = 0, re.compile(rf" *({pattern}) *", re.ASCII)
        while position < len(text):
            if not (found := token.match(text[position:])):
                raise ParseError(f"unexpected character at {position}")
            self.items.append(found[1])
            position += found.end()

    def peek(self):
        return self.items[self.at] if self.at < len(self.items) else ""

    def next(self):
        if not (token := self.peek()):
            raise ParseError("unexpected end")
        self.at += 1
        return token

    def take(self, *wanted):
        return self.next() if self.peek() in wanted else None

    def need(self, wanted):
        if not self.take(wanted):
            raise ParseError(f"expected {wanted}")

    def separated(self, item, separator=","):
        items = [item(self)]
        while self.take(separator):
            items.append(item(self))
        return items

    def whole(self, rule):
        try:
            tree = rule(self)
        except RecursionError:
            raise ParseError("nested too deeply") from None
        if self.peek():
            raise ParseError(f"unexpected {self.peek()}")
        return tree
