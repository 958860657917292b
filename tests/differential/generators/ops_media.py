"""Images, strings, records, and sparse and ragged tensors."""

from tests.differential.drawing import generates


def in_image(text):
    return [f"tf.image.{name}" for name in text.split()]


def image(d, channels=3, batched=None):
    batch = d.shape(1) * (d.chance(0.5) if batched is None else batched)
    shape = d.nearly([*batch, 4 + d.size(), 4 + d.size(), channels], 0.4)
    return d.tensor(shape, d.choice(["float32", "float32", "uint8"]))


@generates(*in_image("resize resize_images resize_bilinear resize_nearest_neighbor"))
def resize(d):
    return d.call(image(d, batched=d.chance(0.8)), d.nearly(d.shape(2)))


@generates(*in_image("resize_with_crop_or_pad crop_to_bounding_box pad_to_bounding_box"))
def fit_to_size(d):
    least = 12 if "pad_to" in d.name else 2
    return d.call(image(d), *[0, 1] * ("box" in d.name), least + d.size(), least + d.size())


SETTINGS = {
    **dict.fromkeys(in_image("rot90 transpose flip_left_right random_flip_up_down"), ()),
    **dict.fromkeys(in_image("per_image_standardization rgb_to_grayscale"), ()),
    **dict.fromkeys(in_image("central_crop adjust_brightness adjust_contrast adjust_hue"), (0.5,)),
    "tf.image.convert_image_dtype": ("tf.float32",),
}


@generates(*SETTINGS)
def transform(d):
    return d.call(image(d), *SETTINGS[d.name])


@generates(*in_image("rgb_to_yiq yiq_to_rgb"), weight=0.5)
@generates(*in_image("grayscale_to_rgb rgb_to_hsv hsv_to_rgb rgb_to_yuv yuv_to_rgb"), weight=0.5)
def colour_space(d):
    return d.call(d.tensor(d.nearly([4, 5, 1 if "grayscale" in d.name else 3], 0.5)))


@generates("tf.image.random_crop")
def random_crop(d):
    return d.call(image(d, batched=d.chance(0.2)), [3 + d.size(), 4, 3])


@generates("tf.image.crop_and_resize", "tf.image.non_max_suppression")
def with_boxes(d):
    count = d.size()
    boxes = d.tensor(d.nearly([count, 4]))
    if "suppression" in d.name:
        return d.call(boxes, d.tensor([count]), 3)
    return d.call(image(d, batched=True), boxes, d.tensor([count], "int32"), d.shape(2))


@generates(*in_image("decode_png decode_image encode_png"), weight=0.5)
def codec(d):
    encoded = f"tf.image.encode_png({d.tensor([4, 5, 3], d.dtype('uint8', 0.3))})"
    return encoded if "encode" in d.name else d.call(encoded, channels=d.maybe(3))


ON_TEXT = {
    **dict.fromkeys(("lower", "upper", "strip", "length", "to_number", "reduce_join"), ()),
    "regex_replace": ("'a'", "'b'"),
    "regex_full_match": ("'a'",),
    "to_hash_bucket_fast": (5,),
    "substr": (0, 1),
}


@generates(*(f"tf.strings.{name}" for name in ON_TEXT), weight=0.5)
def on_text(d):
    return d.call(d.tensor(d.shape(0, 2), d.dtype("string")), *ON_TEXT[d.name.split(".")[2]])


@generates("tf.strings.join", weight=0.5)
def join(d):
    return d.call(f"[{d.tensor(d.shape(0, 2), 'string')}, 'a']")


@generates("tf.strings.format", weight=0.5)
def format_text(d):
    return d.call("'{}'", d.tensor(d.shape()))


@generates("tf.strings.as_string", weight=0.5)
def as_string(d):
    return d.call(d.tensor(d.shape()))


@generates("tf.io.read_file", weight=0.5)
def read_file(d):
    return d.call(d.choice(["np.__file__", "np.__file__", "['a', 'b']", 1]))


@generates("tf.io.decode_raw", "tf.io.decode_csv")
def decode(d):
    how = "tf.uint8" if "raw" in d.name else d.choice([[[0]], [[0.0]], [[""]]])
    return d.call(d.tensor(d.shape(0, 1), d.dtype("string")), how)


@generates("tf.audio.decode_wav", weight=0.3)
def decode_wav(d):
    sound = "tf.audio.encode_wav(tf.zeros([4, 2]), 8000)"
    return d.call(sound, d.choice([-1, 1, 3]), d.choice([-1, 2, 6]))


@generates("tf.io.parse_single_example", "tf.io.parse_example")
def parse_example(d):
    shape = d.shape(0, 2)
    fixed = f"tf.io.FixedLenFeature({shape}, tf.float32, {d.array(shape)})"
    features = f"{{'a': {fixed}, 'b': tf.io.VarLenFeature(tf.int64)}}"
    return d.call("''" if "single" in d.name else [""] * d.size(), features)


def sparse(d, shape):
    return d.let(f"tf.SparseTensor([[0, 0]], {d.choice([[1.0]] * 5 + [[1.0, 2.0]])}, {shape})")


@generates("tf.SparseTensor", "tf.sparse.to_dense", "tf.sparse.reorder", weight=0.5)
def of_sparse(d):
    made = sparse(d, d.shape(2))
    return made if d.name == "tf.SparseTensor" else d.call(made)


@generates("tf.sparse.sparse_dense_matmul")
def sparse_matmul(d):
    rows, inner, columns = d.shape(3)
    return d.call(sparse(d, [rows, inner]), d.tensor(d.nearly([inner, columns]), d.dtype()))


@generates("tf.ragged.constant", "tf.RaggedTensor.to_tensor", weight=0.5)
def ragged(d):
    made = f"tf.ragged.constant({[[1] * size for size in d.shape(1, 3)]})"
    return made if d.name == "tf.ragged.constant" else f"{made}.to_tensor()"


@generates("tf.image.extract_patches", "tf.extract_image_patches")
def patches(d):
    x = d.tensor(d.nearly([d.size(), d.size() + 4, d.size() + 4, d.size()]))
    settings = ([1, d.randint(1, 3), d.randint(1, 2), 1] for _ in range(3))
    return d.call(x, *settings, repr(d.choice(["SAME", "VALID"])))


@generates("tf.image.psnr", "tf.image.ssim", weight=0.5)
def similarity(d):
    shape = [*d.shape(0, 1), 12, 12, d.size()]
    return d.call(d.tensor(shape, static=True), d.tensor(d.nearly(shape, 0.5), static=True), 1.0)


@generates("tf.image.total_variation", weight=0.5)
def total_variation(d):
    return d.call(d.tensor(d.shape(2, 5), static=True))


@generates("tf.image.sobel_edges", weight=0.5)
def edges(d):
    return d.call(d.tensor(d.nearly([d.size(), 4, 5, d.size()], 0.5)))


@generates("tf.signal.stft")
def spectrogram(d):
    x = d.tensor([*d.shape(0, 2), d.randint(8, 40)])
    return d.call(x, d.randint(3, 9), d.size(), d.maybe(16), pad_end=d.maybe(True))
