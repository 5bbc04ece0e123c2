"""What one worker process holds from its start to its end."""

from pathlib import Path

from digitpad.digits.classify import Classifier
from digitpad.models.catalogue import Catalogue
from digitpad.reading.reader import Reader
from digitpad.server.batching import Batcher
from digitpad.server.queues import JobQueue, LargePictures
from digitpad.server.settings import Settings


class Worker:
    def __init__(self, settings: Settings, shared_folder: Path | None) -> None:
        self.threads = settings.threads
        self.catalogue = Catalogue(settings.weights)
        self.classifiers = {
            name: Classifier(model, name)
            for name, model in self.catalogue.models.items()
            if model.task.name == "digit"
        }
        self.readers = {
            name: Reader(model, name)
            for name, model in self.catalogue.models.items()
            if model.task.name == "line"
        }
        self.batchers = {name: Batcher(each) for name, each in self.classifiers.items()}
        # Drawings have a queue of their own, so that they never wait behind photos.
        self.drawings = JobQueue(1, settings.queue)
        self.photos = JobQueue(self.threads, settings.queue)
        self.large_pictures = LargePictures(shared_folder)
