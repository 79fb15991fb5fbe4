"""The pattern of a token. It keeps chemical names, formulas and symbols whole."""

import regex

from keyspan.text.markup import INNER_SPACE

HYPHENS = "-‐‑–"
_PIECE = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u00ad\u200c\u200d]*+"
_ADDRESS = r"""
    (?i:(?:https?|ftp|file)://|www\.|doi:|mailto:)\S++
  | 10\.\d{4,9}/\S++
  | [\w.+%'-]{1,64}+@[\w-]++(?:\.[\w-]++)*+
  | (?:[\w-]{1,63}+\.){1,5}(?:com|org|net|edu|gov|io|info|uk|de|COM|ORG|EDU|GOV)\b(?:/\S*+)?
  | (?:\d-)?\d{3}[-.]\d{3}[-.]\w++ | 1-8\d\d-[\w-]++
"""  # on the web, or of a telephone
_LINE_BREAK = r"\r\n|[\n\r\f\v\x85\u2028\u2029]"
CJK = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ\u3099\u309a"
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
_IN_BRACKETS = rf"[\p{{L}}\p{{N}},'′+{INNER_SPACE}-]{{1,100}}+"
_ELEMENT = r"\p{Lu}\p{Ll}"
TOKEN = rf"""
    (?P<dropped>(?=[^.:@-]{{0,64}}+[.:@-]\S)(?:{_ADDRESS}))
  | (?P<word>
        (?i:w/(?:out|o)?(?!\w)|w/(?=new\b))
      | \p{{L}}(?:\.\p{{L}}){{1,7}}+(?!\w)\.?
      | (?: \.(?=NET\b)
          | \([\dRSEZ±+−,-]{{1,12}}+\)-                         # (R)-limonene
          | \((?:\p{{Lu}}\p{{Ll}}?\d{{0,2}}){{1,6}}+\)(?=\d)    # (NH4)2SO4
          | \[(?=\d{{0,3}}\p{{L}}){_IN_BRACKETS}\]-?            # [18F]FDG
        )?
        {_PIECE}
        (?:
            (?: [{HYPHENS}/'’&_·]
              | (?<=\d)[.,](?=\d)
              | \.(?=(?:js|NET)\b)
              | (?<=\b[NOS\p{{Greek}}]),(?=[NOS\p{{Greek}}]['’′]?-)
              | (?<=[\dNO])['’′]{{1,2}}[,-](?=\w)               # 5′-nucleotidase
              | (?<=\b{_ELEMENT}|\p{{Lu}}\d):(?=\p{{Lu}}(?!\p{{Ll}}{{2}}))   # Er:YAG
              | (?<=\p{{Lu}}\d?):(?={_ELEMENT}\d?\b)            # ZnO:Al
              | -?\({_IN_BRACKETS}\)-?
              | -?\[{_IN_BRACKETS}\]-?                          # benzo[a]pyrene
              | (?<=\p{{Lu}}\p{{Ll}}?\d?)\+{{1,2}}[/-]          # Na+/K+, Ca2+-binding
            ){_PIECE}
        )*+
        (?: (?<=[Pp]oly|[Bb]is|[Tt]ris)\({_IN_BRACKETS}\)       # poly(lactic acid)
          | (?<=\b\p{{Lu}}\p{{Ll}}?)\([IV]{{1,4}}\) | \([IV]{{2,4}}\)     # Cr(VI)
          | (?:\+\+?|\#|[⁺⁻])(?![\p{{L}}\p{{N}}])
        )?
      | (?:\[(?=\d{{0,3}}\p{{L}}){_IN_BRACKETS}\]){{2,4}}       # [Bmim][PF6]
    )
  | (?P<line_break>{_LINE_BREAK})
  | [^ \p{{Zs}}\p{{Cf}}]
"""
GAPS = regex.compile(rf"[{HYPHENS}/:()\[\]\s]+")  # between the pieces of a token
