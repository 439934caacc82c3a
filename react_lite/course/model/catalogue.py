"""The models that can be set up, and their published files. This needs no `local` extra."""

from dataclasses import dataclass

from ...i18n import tr
from ...models.local import full_name

GB = 10**9


@dataclass(frozen=True)
class Download:
    size: int
    sha256: str


@dataclass(frozen=True)
class LocalModel:
    name: str
    purpose: str
    revision: str
    files: dict[str, Download]
    disk: float  # bytes, once it is converted
    memory: float  # bytes, while it runs

    @property
    def download_size(self) -> int:
        return sum(file.size for file in self.files.values())

    @property
    def sizes(self) -> str:
        return tr(
            "{download:.1f} GB to download, {disk:.1f} GB on disk, "
            "and {memory:.0f} GB of memory to run"
        ).format(download=self.download_size / GB, disk=self.disk / GB, memory=self.memory / GB)


SMOLLM2_TOKENIZER = Download(
    2104556, "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c"
)
MODELS = (
    LocalModel(
        "SmolLM2-1.7B-Instruct",
        tr("the lessons' model"),
        "31b70e2e869a7173562077fd711b654946d38674",
        {
            "config.json": Download(
                908, "994f50b16abb4ae00880baefe03c10260b5bd608d2bf586f7056ca05a534feea"
            ),
            "tokenizer.json": SMOLLM2_TOKENIZER,
            "model.safetensors": Download(
                3422777952, "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8"
            ),
        },
        disk=1.83 * GB,
        memory=3.8 * GB,
    ),
    LocalModel(
        "SmolLM3-3B",
        tr("a stronger model, which can also think first"),
        "fcdab600285a1a9288ed2b08a38e2499bb9cca79",
        {
            "config.json": Download(
                1915, "c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1"
            ),
            "tokenizer.json": Download(
                17208819, "7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005"
            ),
            "model-00001-of-00002.safetensors": Download(
                4966315264, "e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd"
            ),
            "model-00002-of-00002.safetensors": Download(
                1183919744, "6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43"
            ),
        },
        disk=3.28 * GB,
        memory=4.4 * GB,
    ),
    LocalModel(
        "SmolLM2-360M-Instruct",
        tr("a small and weak model, which lab 6 compares"),
        "a10cc1512eabd3dde888204e902eca88bddb4951",
        {
            "config.json": Download(
                846, "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee"
            ),
            "tokenizer.json": SMOLLM2_TOKENIZER,
            "model.safetensors": Download(
                723674912, "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e"
            ),
        },
        disk=0.39 * GB,
        memory=1.0 * GB,
    ),
)


def find_model(name: str) -> LocalModel:
    return next(model for model in MODELS if model.name == full_name(name))
