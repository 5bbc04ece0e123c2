"""The limits on requests. docs/api.md states each one."""

MAX_HEADERS = 256 << 10
MAX_BODY = 64 << 20
MAX_BODIES = 512 << 20  # of all the requests that one worker holds at once
MAX_ITEMS = 2_000
MAX_BATCH_PIXELS = 1_000_000_000
MAX_JSON_VALUES = 4_000_000
MAX_JSON_CONTAINERS = 500_000  # each point of a stroke is a list
MAX_JSON_DEPTH = 16

SMALL_BODY = 100_000  # bytes that are quick to parse
SMALL_PICTURE = 1_000_000  # pixels of a drawing; more is a photo
LARGE_PICTURE = 16_000_000  # decoding takes up to 16 bytes a pixel, so this many take 256 MB

# Of a training run, as docs/training.md states them. The shipped networks are far inside each.
MAX_WEIGHTS = 5_000_000
MAX_LAYERS = 20
MAX_EPOCHS = 10_000
MAX_STEP_BYTES = 2 << 30
MAX_SAVED_MODELS = 200  # each worker keeps them in memory
