import ast
import io
import re
import warnings

import openpyxl
import pytest

from seminar_lib import TableError, TableWarning, read_table


class Reader:
    """`read_table` on text or bytes. Each method states what the reader must say."""

    def __call__(self, content, *args, **keywords):
        table, said = self.listen(content, *args, **keywords)
        assert said == []
        return table

    def listen(self, content, *args, **keywords):
        data = content.encode() if isinstance(content, str) else content
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("error")
            warnings.simplefilter("always", TableWarning)
            table = read_table(io.BytesIO(data), *args, **keywords)
        said = [str(warning.message) for warning in caught]
        assert set(said) <= set(table.notes)
        return table, said

    def warns(self, pattern, content, *args, **keywords):
        table, said = self.listen(content, *args, **keywords)
        assert re.search(pattern, "\n".join(said)), said
        return table

    def refuses(self, pattern, content, *args, **keywords):
        """Returns the arguments that the message proposes, ready to be passed."""
        with pytest.raises(TableError, match=pattern) as caught:
            self.listen(content, *args, **keywords)
        found = re.findall(r"(\w+)=(\[.*?\]|'.*?'|\d+|None)", str(caught.value))
        return [{name: ast.literal_eval(value)} for name, value in found]


@pytest.fixture(scope="session")
def read():
    return Reader()


@pytest.fixture(scope="session")
def workbook():
    def save(**sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        book.save(file := io.BytesIO())
        return file.getvalue()

    return save
