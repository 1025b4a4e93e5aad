from pathlib import Path

import mammoth

from core.files.blocks import Block, title
from core.files.html import html_blocks

_STYLES = """
p[style-name='Title'] => h1.title:fresh
p[style-name='Heading 1'] => h2:fresh
p[style-name='Heading 2'] => h3:fresh
p[style-name='Heading 3'] => h4:fresh
p[style-name='Heading 4'] => h5:fresh
p[style-name^='List Bullet'] => ul > li:fresh
p[style-name^='List Number'] => ol > li:fresh
p[style-name^='toc '] => !
"""


def read_word(path: Path) -> list[Block]:
    with path.open("rb") as file:
        converted = mammoth.convert_to_html(
            file, style_map=_STYLES, include_embedded_style_map=False, convert_image=lambda _: []
        )
    blocks = html_blocks(converted.value)
    is_titled = converted.value.startswith('<h1 class="title">') and blocks
    return [*title(blocks[0].text), *blocks[1:]] if is_titled else blocks
