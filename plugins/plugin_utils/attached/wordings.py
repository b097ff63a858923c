"""The words around a datasheet's figure. Only listed ones are passed over: any other may change its meaning."""

import re

YEARS = "year yr yrs y an ans jahr jahre jahren año años ano anos anno anni jaar år lat lata год года лет 년 年 年間"
MONTHS = "month mo mos mois monate monaten meses mesi maanden месяцев 개월 ヶ月 か月 个月"

_ABOUT = (
    "up ?to|jusqu['’][àa]|bis zu|hasta|fino a|até|tot|do|до|max(?:imum|imal)?|typ(?:ical|ically)?|approx(?:imately)?"
    "|about|ca|avg|average|sustained"
)
_OF_A_WARRANTY = (
    "(?:or (?:the )?TBW,? )?\\(?whichever (?:comes|occurs) first|or TBW|limited|ltd|warranty"
    "|(?:de |di )?garan(?:t[ií][ea]|zia)|limit(?:ée|ada|ata)|beschränkte|eingeschränkte|herstellergarantie"
)
# These scripts put no space between words.
_UNSPACED = "최대|最大|最高|제한|보증|保証|限定|有限|质保|保固"
_PASSED_OVER = re.compile(rf"(?<![^\W\d])(?:{_ABOUT}|{_OF_A_WARRANTY})(?![^\W\d])\.?|{_UNSPACED}|^[~≈<≤]=?", re.I)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = re.compile(rf"^({'|'.join(_COUNTS)})(?=[ -]years?$)", re.I | re.A)


def bare(typed: str) -> str:
    """The number and its unit: "Up to 7,000 MB/s (typ.)" is "7,000 MB/s", and "Five-year limited" is "5-year"."""
    # A word between two numbers stays, or "500 up to 550" would join into 500 550.
    if re.search(r"[0-9] ?[^\W\d]{2}\D*[0-9]", typed):
        return typed
    text = " ".join(re.sub(r"\((?![ 0-9])|\( +\)|\)", " ", _PASSED_OVER.sub(" ", typed)).split()).rstrip(" ,;.")
    return _COUNT.sub(lambda word: str(_COUNTS.index(word[0].lower()) + 1), text)
