"""Fuzzes the reading of ALTO and PAGE XML with atheris. Run it through tools/fuzz.

Random bytes alone would stop at the XML parser, so each input edits a sound file: it changes
numbers, and drops, repeats or splices in text. A page is then read within whatever lines come out.
Whatever the file holds, that must succeed or raise HwfastError.
"""

import re
import sys
import warnings
from contextlib import suppress

import atheris

with atheris.instrument_imports(include=["hwfast.scans.regions"]):
    from hwfast import HwfastError, Page
    from hwfast.scans import Scan
    from hwfast.scans.regions import parse_regions
    from hwfast.synthetic import write_page

ALTO = """<?xml version="1.0" encoding="UTF-8"?><alto>
<Description><MeasurementUnit>mm10</MeasurementUnit></Description>
<ReadingOrder><OrderedGroup><ElementRef REF="b"/></OrderedGroup></ReadingOrder>
<Layout><Page WIDTH="300" HEIGHT="150"><PrintSpace><TextBlock ID="b">
<TextLine BASELINE="9 50 90 52"><Shape><Polygon POINTS="9 20 290 22 90 60 9 58"/></Shape></TextLine>
<TextLine HPOS="9" VPOS="55" WIDTH="280" HEIGHT="30" BASELINE="80"/>
<TextLine BASELINE="9,110 150,108 290,112"/></TextBlock></PrintSpace></Page></Layout></alto>"""
PAGE = """<PcGts><Page imageWidth="600" imageHeight="300"><ReadingOrder><OrderedGroup>
<RegionRefIndexed index="0" regionRef="t"/></OrderedGroup></ReadingOrder><TextRegion id="r">
<TextLine custom="readingOrder {index:1;}"><Coords points="9,40 590,44 590,120 9,116"/></TextLine>
</TextRegion><TableRegion id="t"><TableCell row="0" col="1">
<TextLine><Baseline points="9,160 590,165"/></TextLine>
<TextLine><Baseline points="9,220 590,225"/></TextLine></TableCell></TableRegion></Page></PcGts>"""
NUMBERS = [b"", b"0", b"-1", b"1e-300", b"999999999", b"-999999999", b"1e308", b"nan", b"1 1"]


def change_number(choose, xml):
    spans = [number.span() for number in re.finditer(rb"\d+", xml)]
    start, end = choose.PickValueInList(spans or [(0, 0)])
    near = b"%d" % choose.ConsumeIntInRange(-50, 700)
    return (
        xml[:start]
        + (near if choose.ConsumeBool() else choose.PickValueInList(NUMBERS))
        + xml[end:]
    )


def repeat_part(choose, xml):
    """An attribute, a point or an element, from no times to a few."""
    part = choose.PickValueInList(
        [rb' \w+="[^"]*"', rb"\d+,\d+ ", rb"<[^>]*/>", rb"<TextLine.*?</TextLine>"]
    )
    start, end = choose.PickValueInList([one.span() for one in re.finditer(part, xml)] or [(0, 0)])
    return xml[:start] + xml[start:end] * choose.PickValueInList([0, 0, 2, 9]) + xml[end:]


def splice(choose, xml):
    start, length = choose.ConsumeIntInRange(0, len(xml)), choose.ConsumeIntInRange(0, 12)
    return (
        xml[:start] + choose.ConsumeBytes(choose.ConsumeIntInRange(0, 12)) + xml[start + length :]
    )


def main():
    warnings.simplefilter("error")
    grey = write_page(1, 1, lines=4, dpi=100)[:150, :300].copy()

    def try_input(data):
        choose = atheris.FuzzedDataProvider(data)
        xml = choose.PickValueInList([ALTO, PAGE]).encode()
        for _ in range(choose.ConsumeIntInRange(1, 6)):
            xml = choose.PickValueInList([change_number] * 4 + [repeat_part] * 2 + [splice])(
                choose, xml
            )
        with suppress(HwfastError):
            regions = parse_regions(xml, "a.xml", grey.shape)
            assert len(Page(Scan(grey, regions=regions)).lines) <= len(regions.lines)

    atheris.Setup(sys.argv, try_input)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
