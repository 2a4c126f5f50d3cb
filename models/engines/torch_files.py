"""Reads pytorch_model.bin without torch. Many Chinese encoders are published in no other form."""

import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

_DTYPES = {
    "FloatStorage": np.float32,
    "HalfStorage": np.float16,
    "BFloat16Storage": ml_dtypes.bfloat16,
    "LongStorage": np.int64,
}


class _Storage(NamedTuple):
    key: str
    dtype: np.dtype[np.generic]
    size: int  # in bytes


class _Tensor(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class _TensorUnpickler(pickle.Unpickler):
    """Builds descriptions of tensors and nothing else, so a file cannot make it run code."""

    def find_class(self, module: str, name: str) -> Any:
        if module == "torch" and name in _DTYPES:
            return np.dtype(_DTYPES[name])
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda *arguments: _Tensor(*arguments[:4])
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        raise pickle.UnpicklingError(f"it holds {module}.{name}, which is no weight")

    def persistent_load(self, saved: Any) -> _Storage:
        _, dtype, key, _, count, *_ = saved
        return _Storage(key, dtype, count * dtype.itemsize)


def read_torch_file(path: Path) -> dict[str, Callable[[], NDArray[np.generic]]]:
    """A function for each tensor that reads it. Raises ValueError for a file that is not a dictionary of tensors."""
    try:
        tensors, read = _index_archive(path) if zipfile.is_zipfile(path) else _index_stream(path)
        return {name: partial(_array, tensor, read) for name, tensor in tensors.items()}
    except (pickle.UnpicklingError, zipfile.BadZipFile, EOFError, LookupError, TypeError, AttributeError) as error:
        raise ValueError(str(error)) from error


_Index = tuple[dict[str, _Tensor], Callable[[_Storage], bytes]]


def _index_archive(path: Path) -> _Index:
    """Since torch 1.6: a zip with the pickle, and a member for each storage."""
    with zipfile.ZipFile(path) as archive:
        root = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{root}/data.pkl") as pickled:
            tensors = _unpickle(pickled)

    def read(storage: _Storage) -> bytes:
        with zipfile.ZipFile(path) as archive:
            return archive.read(f"{root}/data/{storage.key}")

    return tensors, read


def _index_stream(path: Path) -> _Index:
    """Before it: three pickles of header, the tensors, the storages' order, and each storage after its length."""
    with path.open("rb") as file:
        *_, tensors, order = (_unpickle(file) for _ in range(5))
        position = file.tell()
    sizes = {tensor.storage.key: tensor.storage.size for tensor in tensors.values()}
    starts = {}
    for key in order:
        starts[key] = position + 8
        position = starts[key] + sizes[key]
    if position > path.stat().st_size:
        raise EOFError("it is cut short")

    def read(storage: _Storage) -> bytes:
        with path.open("rb") as file:
            file.seek(starts[storage.key])
            return file.read(storage.size)

    return tensors, read


def _unpickle(file: IO[bytes]) -> Any:
    return _TensorUnpickler(file).load()


def _array(tensor: _Tensor, read: Callable[[_Storage], bytes]) -> NDArray[np.generic]:
    dtype = tensor.storage.dtype
    strides = [stride * dtype.itemsize for stride in tensor.strides]
    return np.ndarray(tensor.shape, dtype, read(tensor.storage), tensor.offset * dtype.itemsize, strides)
