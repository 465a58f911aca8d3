"""What the sensors read, given the true forces.

The faults have the sizes measured on public recordings of PapillArray and uSkin pads and of a
UR e-Series wrist. A rough fingertip or array has them in full; a good one is well calibrated.
They are drawn once for a recording, so they carry over from pick to pick.
"""

import math

import numpy as np
from draw import Hand, log_uniform
from pads import NAMES, RINGS, bristle_places, pad_wrenches
from plan import SAMPLE
from scipy.signal import lfilter
from simulation import Log

TAXELS_PER_SIDE = 4  # As on a uSkin pad

# Measured on pads. Offsets and noise are those of a whole pad, in newtons.
PRESSING_AS_SHEAR = (0.02, 0.2)
SHEAR_AS_PRESSING = (0.03, 0.29)
MEMORY = 0.03  # The share of the grip that stays after a release
MEMORY_TIME = 0.5  # It is gone in about a second.
CREEP_PER_SECOND = 0.005
WEAKER_GAIN = (0.35, 0.76)  # Of one pad against the other
OFFSET_MEAN = 0.2  # uSkin pads rest at -0.2 to 0.6 N,
OFFSET_SPREAD = 0.4
LARGE_OFFSET = 5.0  # and one PapillArray at 5 N.
SLOW_NOISE = (0.02, 0.05)  # PapillArray
SLOW_NOISE_CORRELATION = 0.95  # 0.99 at 500 Hz
WHITE_NOISE = 0.015  # uSkin
# Measured on the wrist.
WRIST_OFFSET = 2.3  # On each axis, for up to 4 N in all
WRIST_NOISE_AT_REST = 0.35  # 0.12 N against 0.34 N in motion

# Assumed.
GOOD_SHARE = 0.25  # Of the cross-talk, memory and creep, in a good pad
GOOD_WEAKER_GAIN = (0.93, 1.0)
LARGE_OFFSET_CHANCE = 0.1
LARGE_HAND_SCALE = 3  # A sensor of a wider range has more offset and noise.
CROSS_TALK_SCATTER = math.pi / 3  # Of its direction, between the taxels of a pad
PAD_LEVER = 0.004  # Metres: an error in torque over the error in force
WRIST_LEVER = 0.02
WRIST_DRIFT_PER_SECOND = 0.01
WRIST_NOISE_CORRELATION = 0.5


def noise(rng: np.random.Generator, shape: tuple[int, ...], correlation: float) -> np.ndarray:
    """Of standard deviation 1, with that correlation from one sample to the next."""
    white = rng.normal(size=shape)
    return lfilter([math.sqrt(1 - correlation**2)], [1, -correlation], white, axis=0)


def taxel_pitch(radius: float) -> float:
    """The grid just spans the outer ring of bristles."""
    return 2 * RINGS[-1][0] * radius / (TAXELS_PER_SIDE - 1)


def taxel_forces(radius: float, forces: np.ndarray) -> np.ndarray:
    """By sample, pad and taxel, row by row from the top left.

    Each bristle is shared bilinearly among the taxels around it, which keeps force and torque.
    """
    middle = (TAXELS_PER_SIDE - 1) / 2
    rows, columns = np.divmod(np.arange(TAXELS_PER_SIDE**2), TAXELS_PER_SIDE)
    taxels = np.column_stack([columns - middle, middle - rows])
    bristles = bristle_places(radius)[..., :2] / taxel_pitch(radius)
    distances = abs(taxels[None, :, None] - bristles[:, None])
    shares = np.maximum(1 - distances, 0).prod(axis=-1)
    return shares @ forces


def cross_talk(rng: np.random.Generator, sizes: tuple[float, float], cells: int) -> np.ndarray:
    """A vector in the pad's plane for each cell."""
    lengths = np.array([log_uniform(rng, *sizes) for _ in range(cells)])
    angles = rng.uniform(0, 2 * math.pi) + CROSS_TALK_SCATTER * rng.uniform(-1, 1, cells)
    return lengths[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])


def time_under_load(normal: np.ndarray) -> np.ndarray:
    """Starts again from zero at each release."""
    samples = np.arange(len(normal))[:, None]
    last_free = np.maximum.accumulate(np.where(normal > 0, 0, samples), axis=0)
    return (samples - last_free) * SAMPLE


def read_pad(rng: np.random.Generator, hand: Hand, true: np.ndarray, gain: float) -> np.ndarray:
    """By sample, cell and axis. A fingertip is one cell of six axes; a taxel has three."""
    _, cells, axes = true.shape
    shear = true[..., :2]
    normal = true[..., 2]
    kept = math.exp(-SAMPLE / MEMORY_TIME)
    errors = np.zeros_like(true)
    errors[..., :2] += normal[..., None] * cross_talk(rng, PRESSING_AS_SHEAR, cells)
    errors[..., 2] += (shear * cross_talk(rng, SHEAR_AS_PRESSING, cells)).sum(axis=-1)
    errors[..., 2] += MEMORY * lfilter([1 - kept], [1, -kept], normal, axis=0)
    errors[..., 2] += CREEP_PER_SECOND * normal * time_under_load(normal)
    read = gain * (true + (1 if hand.is_rough else GOOD_SHARE) * errors)

    # The cells' independent errors are sized so that their sum has the pad's measured error.
    scatter = rng.uniform(-OFFSET_SPREAD, OFFSET_SPREAD, (cells, axes))
    if hand.is_rough:
        jitter = rng.uniform(*SLOW_NOISE) * noise(rng, true.shape, SLOW_NOISE_CORRELATION)
    else:
        jitter = WHITE_NOISE * noise(rng, true.shape, 0)
    scale = LARGE_HAND_SCALE if hand.size.name == "large" else 1
    units = scale * np.repeat([1, PAD_LEVER], 3)[:axes]
    read += units * (OFFSET_MEAN / cells + (scatter + jitter) / math.sqrt(cells))
    if hand.is_rough and rng.random() < LARGE_OFFSET_CHANCE:
        read[..., 2] += LARGE_OFFSET / cells
    return -read  # The force on the sensor


def read_wrist(rng: np.random.Generator, hand: Hand, log: Log) -> np.ndarray:
    """Off zero, drifting, and noisier in motion: fully so from 0.1 m/s or 1 rad/s."""
    speed = np.linalg.norm(np.gradient(log.position, SAMPLE, axis=0), axis=1)
    turn_rate = abs(np.gradient(log.axes, SAMPLE, axis=0)).max(axis=(1, 2))
    motion = speed / 0.1 + turn_rate
    size = hand.wrist_noise * np.interp(motion, [0, 1], [WRIST_NOISE_AT_REST, 1])
    times = np.arange(len(speed)) * SAMPLE
    errors = size[:, None] * noise(rng, log.wrist.shape, WRIST_NOISE_CORRELATION)
    errors += WRIST_OFFSET * rng.uniform(-1, 1, 6)
    errors += np.outer(times, WRIST_DRIFT_PER_SECOND * rng.uniform(-1, 1, 6))
    return log.wrist + errors * np.repeat([1, WRIST_LEVER], 3)


def read_sensors(rng: np.random.Generator, hand: Hand, log: Log) -> dict[str, np.ndarray]:
    """Each sensor's readings, by sample, cell and axis."""
    if hand.sensing == "wrist":
        return {"wrist": read_wrist(rng, hand, log)[:, None]}
    if hand.sensing == "arrays":
        true = taxel_forces(hand.size.pad_radius, log.forces)
    else:
        true = pad_wrenches(hand.size.pad_radius, log.forces)[:, :, None]
    weaker = rng.uniform(*(WEAKER_GAIN if hand.is_rough else GOOD_WEAKER_GAIN))
    gains = rng.permutation([1.0, weaker])
    return {name: read_pad(rng, hand, true[:, pad], gains[pad]) for pad, name in enumerate(NAMES)}
