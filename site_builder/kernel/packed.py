"""`x @ w` for 8-bit weights. `tinylm/fast/layout.py` says how they are laid out.

Each row of x is rounded to 16 bits. The sums stay whole numbers through a group of inputs, and are then
scaled and added up as floats.
"""

from functools import partial, reduce
from itertools import product

from site_builder.kernel.text import ZEROS, Code, Function, NumPyArray, Operand, load, op, real, smaller
from site_builder.kernel.ways import Way
from tinylm.fast.layout import PANEL, SECTION

# The scratch array holds one tile of the result, then one panel widened to 16 bits, then rounded rows.
IDLE_AT, WIDE_AT = 127, 128
HEADER = 16  # bytes before each rounded row, for its scale and its product with the offsets
STREAMS = 2  # one row waits on memory, which is quicker when it is read in several places at once
UNROLLED = 8
FEWEST_TO_READ_AHEAD = 4  # tiles: fewer would run faster than memory, and wait for it
SMALLEST = 1e-30  # a size that is safe to divide by
ROUNDER = 1.5 * 2**23  # adding this leaves the nearest whole number in a float's lowest bits


def functions(way: Way) -> list[Function]:
    shapes = [(1, STREAMS, True), *product(range(1, way.rows + 1), [1], _kinds(way))]
    return [_round_row(way), *(_tile(way, *shape) for shape in shapes), _section(way), _product(way)]


def _kinds(way: Way) -> list[bool]:
    """The first tile to meet a panel widens it as it goes, if the way needs that, for the others to read."""
    return [True, False] if way.widens else [True]


def _lanes(vector: Code, combine: str) -> Code:
    lanes = [op(f"f32x4.extract_lane {lane}", vector) for lane in range(4)]
    return reduce(lambda x, y: op(combine, x, y), lanes)


def _round_row(way: Way) -> Function:
    """Returns 0 if the row holds an infinity or NaN, which 16 bits cannot."""
    f = Function(f"{way.name}_round_row", 5, returns=True)
    to, x, spreads, offsets, depth = f.parameters
    top, shift = f.vector(), f.vector()
    with f.count(0, depth * 4, 16) as k:
        size = op("f32x4.abs", op("f32x4.mul", load(x + k), load(spreads + k)))
        f.set(top, op("i32x4.max_s", top, size))  # sizes sort as their bits do, with NaN on top
        f.set(shift, op("f32x4.add", shift, op("f32x4.mul", load(x + k), load(offsets + k))))
    largest = f.let(_lanes(top, "f32.max"), "f32")
    safe = op("f32.max", largest, real(SMALLEST))
    scale = op("select", op("f32.div", safe, real(32767)), real(0), op("f32.gt", largest, real(0)))
    f.store(to, 0, scale, "f32.store")
    f.store(to, 4, _lanes(shift, "f32.add"), "f32.store")
    stretch = f.vector(op("f32x4.splat", op("f32.div", real(32767), safe)))
    rounder = f.vector(op("f32x4.splat", real(ROUNDER)))
    with f.count(0, depth * 4, 32) as k:
        spread = [op("f32x4.mul", load(x + k, at), load(spreads + k, at)) for at in (0, 16)]
        moved = [op("f32x4.add", op("f32x4.mul", half, stretch), rounder) for half in spread]
        whole = [op("i32x4.sub", half, rounder) for half in moved]
        f.store(to + k // 2, HEADER, way.stored(op("i16x8.narrow_i32x4_s", *whole)))
    f.do("f32.lt", largest, real(float("inf")))
    return f


def _tile(way: Way, rows: int, panels: int, first: bool) -> Function:
    """Some rows times one panel, or one row times several panels that lie `apart` columns from each other."""
    f = Function(f"{way.name}_tile_{rows}_{panels}_{first}", 14)
    out, out_down, width, x, down, codes, scales, totals, groups, group, apart, ahead, pace, scratch = (
        f.parameters
    )
    starts = [f.let(x + down * r) for r in range(rows)]
    streams = [f.let(codes + apart * groups * group * p) for p in range(panels)]
    cells = list(product(range(rows), range(panels), range(2)))  # each is 4 results, kept in the scratch
    missing = op("f32x4.splat", real(way.missing))
    for i, (_, p, half) in enumerate(cells):
        f.store(scratch, 16 * i, op("f32x4.mul", load(totals + apart * 4 * p, 16 * half), missing))
    wide, k = f.let(scratch), f.let(0)

    def weights(stream: Code, step: int, at: int) -> Code:
        at += 32 * step
        if not first:
            return f.vector(load(wide, WIDE_AT + 2 * at))
        vector = f.vector(load(stream, at, "v128.load8x8_s" if way.widens else "v128.load"))
        if way.widens and rows == way.rows:
            f.store(wide, WIDE_AT + 2 * at, vector)
        return vector

    with f.count(0, groups):
        sums = {(r, p): [f.vector(ZEROS) for _ in range(4)] for r in range(rows) for p in range(panels)}
        with f.repeat(k < f.let(k + group * 2)):
            places = [f.let(start + k) for start in starts]
            for step, p in product(range(UNROLLED), range(panels)):
                each = [(place, sums[r, p]) for r, place in enumerate(places)]
                way.step(f, each, HEADER + 8 * step, partial(weights, streams[p], step))
            if panels == 1:  # WebAssembly has no prefetch, so read a byte of the next panel for nothing
                f.store(scratch, IDLE_AT, load(ahead, 0, "i32.load8_u"), "i32.store8")
                f.advance(ahead, pace)
            f.advance(k, 8 * UNROLLED)
            f.advance(wide, 64 * UNROLLED)
            for stream in streams:
                f.advance(stream, 32 * UNROLLED)
        for i, (r, p, half) in enumerate(cells):
            scale = load(scales + apart * groups * 4 * p, 16 * half)
            scaled = op("f32x4.mul", op("f32x4.convert_i32x4_s", way.total(sums[r, p], half)), scale)
            f.store(scratch, 16 * i, op("f32x4.add", load(scratch, 16 * i), scaled))
        f.advance(scales, 32)
    ragged = f.let(width < PANEL)
    tile, tile_down = f.let(op("select", scratch, out, ragged)), f.let(op("select", 32, out_down, ragged))
    for i, (r, p, half) in enumerate(cells):
        scale, shift = (load(starts[r], at, "v128.load32_splat") for at in (0, 4))
        total = op("f32x4.add", op("f32x4.mul", load(scratch, 16 * i), scale), shift)
        f.store(tile + tile_down * r + apart * 4 * p, 16 * half, total)
    with f.when(ragged):
        f.do("call $copy", out, out_down, scratch, 32, 4, rows, width)
    return f


def _section(way: Way) -> Function:
    """Rounded rows times the panels of one section."""
    f = Function(f"{way.name}_section", 12)
    out, out_down, columns, x, down, rows, codes, scales, totals, groups, group, scratch = f.parameters
    apart = f.let(op("select", columns // (STREAMS * PANEL) * PANEL, 0, rows.equals(1)))

    # The tiles that work on one panel share the job of bringing the next into the processor's cache.
    tiles, size = f.let((rows + way.rows - 1) // way.rows), f.let(groups * group * PANEL)
    share, pace = f.let(size // tiles), f.let(op("i32.div_u", 32 * UNROLLED, tiles))
    lead = f.let(op("select", size, 0, tiles >= FEWEST_TO_READ_AHEAD))
    last = f.let(codes + (columns - 1) // PANEL * size)

    def call(tile: str, i: Operand, j: Code, ahead: Code) -> None:
        corner = (out + out_down * i + j * 4, out_down, columns - j)
        panel = (codes + j * groups * group, scales + j * groups * 4, totals + j * 4, groups, group)
        f.do(
            f"call ${way.name}_tile_{tile}", *corner, x + down * i, down, *panel, apart, ahead, pace, scratch
        )

    with f.count(0, apart, PANEL) as j:
        call(f"1_{STREAMS}_True", 0, j, codes)
    with f.count(apart * STREAMS, columns, PANEL) as j:
        i, ahead = f.let(0), f.let(smaller(codes + j * groups * group + lead, last))
        with f.repeat(i < rows):
            height = f.let(smaller(rows - i, way.rows))
            if way.rows > 2:  # a single row has too few sums to keep the processor busy
                f.set(height, height - (rows - i).equals(way.rows + 1))
            is_first = i.equals(0) if way.widens else op("i32.const 1")
            for tall, first in product(range(1, way.rows + 1), _kinds(way)):
                with f.when(height.equals(tall) & is_first.equals(int(first))):
                    call(f"{tall}_1_{first}", i, j, ahead)
            f.advance(i, height)
            f.advance(ahead, share)
    return f


def _product(way: Way) -> Function:
    """Takes contiguous arrays, with x as deep as `spreads`. Returns 0, unfinished, if x is not finite."""
    f = Function(f"{way.name}_product", 8, exported=True, returns=True)
    x, out, codes, scales, totals, spreads, offsets, scratch = map(NumPyArray, f.parameters)
    depth, columns, groups, rows = f.let(x.size(1)), f.let(out.size(1)), f.let(scales.size(2)), f.let(1)
    with f.count(2, x.ndim + 1) as axis:
        f.set(rows, rows * x.size(axis))
    down, rounded = f.let(depth * 2 + HEADER), f.let(scratch.data + WIDE_AT + depth * PANEL * 2)
    room = f.let((scratch.data + scratch.size(1) - rounded) // (down * way.rows) * way.rows)
    with f.count(0, columns, SECTION) as left, f.count(0, rows, room) as top:
        height, section = f.let(smaller(rows - top, room)), left // SECTION * depth * 4
        with f.count(0, height) as i:
            row = (x.data + (top + i) * depth * 4, spreads.data + section, offsets.data + section, depth)
            with f.when(op(f"call ${way.name}_round_row", rounded + i * down, *row).equals(0)):
                f.do("return", 0)
        corner = (out.data + (top * columns + left) * 4, columns * 4, smaller(columns - left, SECTION))
        panels = (codes.data + left * depth, scales.data + left * groups * 4, totals.data + left * 4)
        f.do(
            f"call ${way.name}_section",
            *corner,
            rounded,
            down,
            height,
            *panels,
            groups,
            depth // groups,
            scratch.data,
        )
    f.do("i32.const 1")
    return f
