"""The ways in which programs gather their data and settings before TensorFlow sees them."""

from tests.support.inline import check


def test_a_list_that_grows_alike_on_both_branches_keeps_its_length():
    check("""
        import numpy as np
        both, one = [], []
        for i in range(200):
            if np.random.random() > 0.5:
                both.append([0.0, 1.0])
                one.append([0.0, 1.0])
            else:
                both.append([1.0, 0.0])
        np.array(both)  # is: ndarray float64 (200, 2)
        np.array(one)  # is: ndarray float64 (?, 2)
    """)


def test_a_deque_keeps_what_its_items_have_in_common():
    check("""
        import collections, random, numpy as np
        memory = collections.deque(maxlen=3)
        for i in range(5):
            memory.append(np.zeros(4))
        np.array(memory)  # is: ndarray float64 (?, 4)
        np.array(random.sample(memory, 2))  # is: ndarray float64 (2, 4)
        memory.extend(mystery)
        memory.popleft()  # is: unknown
    """)


def test_a_flag_that_lists_sizes_has_its_default():
    check("""
        from absl import flags
        flags.DEFINE_string("widths", "2,3", "")
        flags.DEFINE_string("mode", "train", "")
        list(map(int, flags.FLAGS.widths.split(",")))  # is: [2, 3]
        flags.FLAGS.mode  # is: unknown
    """)


def test_a_lazy_property_is_computed_once():
    check("""
        def lazy(method):
            name = "_" + method.__name__
            @property
            def getter(self):
                if not hasattr(self, name):
                    setattr(self, name, method(self))
                return getattr(self, name)
            return getter
        class Net:
            @lazy
            def sizes(self):
                return [1]
            @lazy
            def depth(self):
                return 4
        net = Net()
        net.sizes.append(2)
        both = net.sizes, net.depth  # is: ([1, 2], 4)
        hasattr(net, "other")  # is: bool
    """)


def test_an_array_of_records_keeps_the_shape_of_each_field():
    check("""
        import numpy as np
        table = np.array([[np.zeros(20), [1, 0]] for _ in range(50)], dtype=object)
        np.random.shuffle(table)
        table  # is: ndarray object (50, 2)
        table[:, 0]  # is: ndarray object (50,)
        np.array(list(table[:40, 0]))  # is: ndarray float64 (40, 20)
        np.vstack(table[:, 1])  # is: ndarray int64 (50, 2)
        np.array([row[0] for row in table[-5:]])  # is: ndarray float64 (5, 20)
        inputs, labels = zip(*table[np.arange(8)])
        np.array(labels)  # is: ndarray int64 (8, 2)
        table[3][0] = np.zeros(7)
        table[3][0]  # is: unknown
    """)


def test_unzipping_needs_no_count_of_the_rows():
    check("""
        import numpy as np
        inputs, labels = zip(*[(np.ones(3), 1) for _ in mystery])
        np.array(inputs)  # is: ndarray float64 (?, 3)
        list(zip(*[(1, 2), (3, 4)]))  # is: [(1, 3), (2, 4)]
        list(zip(*mystery))  # is: list
    """)


def test_asking_how_many_rows_are_left_keeps_their_shape():
    check("""
        import numpy as np
        data = np.ones((40, 3))
        if start > len(data):
            data  # is: ndarray float64 (?, 3)
        if len(data) == width:
            data  # is: unknown
        if start > len(data) + data.shape[1]:
            data  # is: unknown
    """)


def test_filters_keep_the_shape_of_an_image():
    check("""
        import cv2, numpy as np
        from PIL import Image
        gray = cv2.resize(cv2.imread("a.png", 0), (8, 6))
        cv2.threshold(cv2.medianBlur(gray, 3), 1, 255, 0)[1]  # is: ndarray uint8 (6, 8)
        picture = Image.open("a.png").resize((8, 6))
        np.array(picture.convert("L").getdata())  # is: ndarray int64 (48,)
        np.array(picture.convert("RGB").getdata())  # is: ndarray int64 (48, 3)
        np.array(picture.getdata())  # is: ndarray
    """)


def test_a_vocabulary_gives_numbers():
    check("""
        import numpy as np
        numbers = {word: i for i, word in enumerate(mystery)}
        np.array([numbers[letter] for letter in "hello"])  # is: ndarray int64 (5,)
        dict(zip(mystery, range(count)))["a"]  # is: int
        numbers[other] = [1, 2]
        numbers["a"]  # is: unknown
    """)


def test_a_list_keeps_its_length_when_a_number_is_stored():
    check("""
        import numpy as np
        row = [0] * 5
        row[mystery] = 1
        np.array(row)  # is: ndarray int64 (5,)
        row[mystery] = [1, 1]
        np.array(row)  # is: ndarray
    """)


def test_sizes_and_rows_from_the_standard_library():
    check("""
        import copy, functools, itertools, operator, types, numpy as np
        functools.reduce(operator.mul, [2, 3], 4)  # is: 24
        functools.reduce(lambda a, b: a + b, [2, 3])  # is: 5
        np.array(list(itertools.product([0, 1], repeat=3)))  # is: ndarray int64 (8, 3)
        np.array(copy.deepcopy([np.ones(2)] * 3))  # is: ndarray float64 (3, 2)
        np.array(list(set(range(9)) - set(mystery)))  # is: ndarray int64 (?,)
        settings = types.SimpleNamespace(width=8)
        settings.width  # is: 8
        settings.__dict__.update(mystery)
        settings.width  # is: unknown
    """)


def test_columns_of_a_file():
    check("""
        import numpy as np, pandas as pd
        np.loadtxt("a.txt", usecols=(0, 1, 4))  # is: ndarray float64 (?, 3)
        np.loadtxt("a.txt", usecols=(0, 1, 4), unpack=True)  # is: ndarray float64
        table = pd.read_csv("a.csv")
        table.price.values  # is: ndarray (?,)
        table.T  # is: DataFrame
        pd.read_pickle("counts").toarray()[0]  # is: ndarray (?,)
    """)


def test_nothing_is_claimed_of_elements_that_may_be_arrays():
    check("""
        import numpy as np, pandas as pd
        records = np.array([[np.zeros(5), 1] for _ in range(20)], dtype=object)
        np.mean(records[:, 0])  # is: unknown
        table = pd.read_csv("a.csv")
        table["label"].map({"a": 0}).values  # is: ndarray (?,)
        np.vstack(np.reshape(mystery, [32, 5])[:, 3])  # is: unknown
        np.vstack(np.zeros(32))  # is: ndarray float64 (32, 1)
        table["image"] = table["image"].apply(mystery)
        table["image"].values[:8]  # is: ndarray (?,)
        np.vstack(table["image"].values[:8])  # is: unknown
    """)


def test_a_matrix_has_two_axes():
    check("""
        import numpy as np
        np.array(np.matrix([1, 0, 1]))  # is: ndarray (1, 3)
        np.array(np.mat([1, 0, 1]).T)  # is: ndarray (3, 1)
        np.array(np.matrix("1 0; 0 1").transpose())  # is: ndarray (?, ?)
        m = np.matrix(np.ones((4, 3)))
        (m * m.T).A  # is: ndarray (4, 4)
        (m * 2 - m.mean(axis=0)).A  # is: ndarray (4, 3)
        m[0].A  # is: ndarray (1, 3)
        m[:, 0].A  # is: ndarray (4, 1)
        m.argmax(1).A1  # is: ndarray (4,)
        m.reshape(-1).A  # is: ndarray (1, 12)
        m * m  # finds: dimension-mismatch
    """)


def test_rows_of_a_table_keep_its_columns():
    check("""
        import pandas as pd
        table = pd.read_csv("a.csv")[["a", "b"]]
        table[table["a"] > 0].reset_index(drop=True).values  # is: ndarray (?, 2)
        table.reset_index()  # is: unknown
    """)


def test_each_yielded_batch_is_a_new_object():
    check("""
        import numpy as np
        def batches():
            while True:
                yield {"x": np.ones((4, 3))}, [np.ones(4)]
        for inputs, labels in batches():
            inputs["x"], labels[0] = inputs["x"][None], labels[0][None]
            inputs["x"]  # is: ndarray float64 (1, 4, 3)
            labels[0]  # is: ndarray float64 (1, 4)
        next(batches())[0]["x"]  # is: ndarray float64 (4, 3)
    """)
